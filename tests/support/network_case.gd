extends "res://tests/support/save_case.gd"
## Base of the tests in which a server and its clients share one process, over ENet on loopback.

const Machine := preload("res://tests/support/machine.gd")


func add_server(generator: VoxelGeneratorMultipass = null) -> Machine:
	var server := Machine.new(generator if generator else generator_of([plain()]))
	add_child(server)
	server.listen()
	return server


## Returns once it has loaded the world around it.
func add_client(server: Machine, generator: VoxelGeneratorMultipass = null) -> Machine:
	var client := Machine.new(generator if generator else generator_of([plain()]))
	add_child(client)
	client.join(server.port())
	await until(client.has_world)
	return client


## Waits for the answers to the client's edits, and returns "accepted" or the reason for each.
func answers(client: Machine, count := 1) -> Array:
	await until(func() -> bool: return client.answers.size() >= count)
	var taken := client.answers
	client.answers = []
	return taken
