extends Node
## Serves tiles on loopback from a thread, since some calls of a map block the main one.

const SILENCE := 0

var _tiles: Dictionary[String, PackedByteArray]
var _statuses: Dictionary[String, int] = {}
var _requests: Array[String] = []
var _is_stopping := false
var _listener := TCPServer.new()
var _thread := Thread.new()
var _lock := Mutex.new()


func _init(tiles: Dictionary[String, PackedByteArray]) -> void:
	_tiles = tiles
	_listener.listen(0, "127.0.0.1")


func _enter_tree() -> void:
	_thread.start(_serve)


func _exit_tree() -> void:
	_is_stopping = true
	_thread.wait_to_finish()


func template(key := "SECRET") -> String:
	return "http://127.0.0.1:%d/%s/{z}/{x}/{y}.pbf?key=%s" % [_listener.get_local_port(), key, key]


## Answers requests for paths that hold a text with a status, or with [constant SILENCE].
func fail(statuses: Dictionary[String, int]) -> void:
	_lock.lock()
	_statuses = statuses
	_lock.unlock()


## How many requests so far held the text.
func count(text := "GET") -> int:
	_lock.lock()
	var found := _requests.filter(func(request: String) -> bool: return text in request).size()
	_lock.unlock()
	return found


func _serve() -> void:
	var heard: Dictionary[StreamPeerTCP, String] = {}
	while not _is_stopping:
		while _listener.is_connection_available():
			heard[_listener.take_connection()] = ""
		for peer: StreamPeerTCP in heard.keys():
			peer.poll()
			if peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
				heard.erase(peer)
			elif peer.get_available_bytes() > 0:
				heard[peer] += peer.get_string(peer.get_available_bytes())
				if heard[peer].ends_with("\r\n\r\n"):
					_answer(peer, heard[peer])
		OS.delay_msec(2)


func _answer(peer: StreamPeerTCP, request: String) -> void:
	var file := request.get_slice("?", 0).split("/", true, 2)[2]
	var status := 200 if file in _tiles else 404
	_lock.lock()
	_requests.append(request)
	for text in _statuses:
		status = _statuses[text] if text in file else status
	_lock.unlock()
	var body := _tiles[file] if status == 200 else PackedByteArray()
	var head := "HTTP/1.1 %d X\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
	if status != SILENCE:
		peer.put_data((head % [status, body.size()]).to_ascii_buffer() + body)
