//! What goes over the wire. A patch is in the encoding of the save file, and is decoded apart from its message.

use strata_store::{Reader, Writer};
use strata_voxel::{ColumnPos, VoxelBox};

use crate::{MAX_PACKET_BYTES, MAX_REQUEST_COLUMNS};

/// One packet from a client.
#[derive(Clone, Debug, PartialEq)]
pub enum ToServer<'a> {
    /// Opens a session under a number that the client chooses. Its layout is the same in every protocol.
    Hello {
        protocol: u32,
        session: u32,
        fingerprint: u32,
    },
    /// So many more bytes of the stream have come.
    Confirm(u32),
    /// A patch for each column.
    Request(Vec<(ColumnPos, &'a [u8])>),
    /// The client generates these differently, and needs them whole.
    Dispute(Vec<ColumnPos>),
    Bye,
}

/// One packet from the server. The number is the session's.
#[derive(Clone, Debug, PartialEq)]
pub enum ToClient<'a> {
    /// The next part of a stream of [`Update`]s.
    Stream(u32, &'a [u8]),
    Closed(u32, Closure),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Update<'a> {
    /// The world starts again, empty.
    Welcome {
        has_same_generator: bool,
    },
    /// The hash of a generated column, and the edits to go on top. Without edits, the patch has no bytes.
    Generated(ColumnPos, u32, &'a [u8]),
    Whole(ColumnPos, &'a [u8]),
    Changed(ColumnPos, &'a [u8]),
    Forget(ColumnPos),
    /// To the oldest open request. It follows the changes that the request made.
    Answer(Result<(), Refusal>),
}

/// Why a server ended a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Closure {
    #[error("the server runs another version of Strata's protocol")]
    Protocol,
    #[error("the server has stopped sharing its terrain")]
    Left,
    #[error("this client sent too much")]
    Flood,
}

/// Why an edit was not made. Scripts get these words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("declined")]
    Declined,
    #[error("too_large")]
    TooLarge,
    #[error("out_of_reach")]
    OutOfReach,
    #[error("unknown_block")]
    UnknownBlock,
    #[error("malformed")]
    Malformed,
    #[error("too_many")]
    TooMany,
    #[error("not_connected")]
    NotConnected,
}

const CLOSURES: [Closure; 3] = [Closure::Protocol, Closure::Left, Closure::Flood];
/// Those that a server gives, in the order of their declaration.
const REFUSALS: [Refusal; 5] =
    [Refusal::Declined, Refusal::TooLarge, Refusal::OutOfReach, Refusal::UnknownBlock, Refusal::Malformed];

/// A tag, some numbers, and bytes up to the end.
fn write(tag: u8, numbers: &[u32], rest: &[u8]) -> Writer {
    let mut out = Writer(vec![tag]);
    numbers.iter().for_each(|&number| out.count(number as usize));
    out.0.extend_from_slice(rest);
    out
}

fn numbers_of(pos: ColumnPos) -> [u32; 2] {
    [pos.x, pos.z].map(i32::cast_unsigned)
}

fn write_column(out: &mut Writer, pos: ColumnPos) {
    out.0.extend(numbers_of(pos).map(u32::to_le_bytes).as_flattened());
}

fn read_column(input: &mut Reader) -> Option<ColumnPos> {
    let pos = ColumnPos::new(input.count()?.cast_signed(), input.count()?.cast_signed());
    VoxelBox::WORLD.touches_column(pos).then_some(pos)
}

fn rest<'a>(input: &mut Reader<'a>) -> &'a [u8] {
    std::mem::take(&mut input.0)
}

/// `body` is given the tag, and must read all that follows it.
fn read<'a, T>(bytes: &'a [u8], body: impl FnOnce(u8, &mut Reader<'a>) -> Option<T>) -> Option<T> {
    let (&tag, after) = bytes.split_first()?;
    let mut input = Reader(after);
    body(tag, &mut input).filter(|_| input.0.is_empty())
}

impl<'a> ToServer<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let mut out;
        match self {
            &Self::Hello { protocol, session, fingerprint } => {
                out = write(0, &[protocol, session, fingerprint], &[])
            }
            &Self::Confirm(bytes) => out = write(1, &[bytes], &[]),
            Self::Request(patches) => {
                out = write(2, &[], &[]);
                out.list(patches.iter(), |out, &(pos, patch)| {
                    write_column(out, pos);
                    out.bytes(patch);
                });
            }
            Self::Dispute(columns) => {
                out = write(3, &[], &[]);
                out.list(columns.iter().copied(), write_column);
            }
            Self::Bye => out = write(4, &[], &[]),
        }
        out.0
    }

    pub fn decode(packet: &'a [u8]) -> Option<Self> {
        (packet.len() <= MAX_PACKET_BYTES).then_some(())?;
        read(packet, |tag, input| match tag {
            0 => Some(Self::Hello {
                protocol: input.count()?,
                session: input.count()?,
                fingerprint: input.count()?,
            }),
            1 => input.count().map(Self::Confirm),
            2 => input
                .list(|input| read_column(input).zip(input.bytes()))
                .filter(|patches| patches.len() <= MAX_REQUEST_COLUMNS)
                .map(Self::Request),
            3 => input.list(read_column).map(Self::Dispute),
            4 => Some(Self::Bye),
            _ => None,
        })
    }
}

impl<'a> ToClient<'a> {
    pub(crate) const MAX_STREAM_BYTES: usize = MAX_PACKET_BYTES - 5;

    pub fn encode(&self) -> Vec<u8> {
        match *self {
            Self::Closed(session, closure) => write(0, &[session], &[closure as u8]).0,
            Self::Stream(session, bytes) => write(1, &[session], bytes).0,
        }
    }

    pub fn decode(packet: &'a [u8]) -> Option<Self> {
        (packet.len() <= MAX_PACKET_BYTES).then_some(())?;
        read(packet, |tag, input| match tag {
            0 => Some(Self::Closed(input.count()?, *CLOSURES.get(usize::from(input.array::<1>()?[0]))?)),
            1 => Some(Self::Stream(input.count()?, rest(input))),
            _ => None,
        })
    }
}

impl<'a> Update<'a> {
    /// With its length in front, as the stream has it.
    pub fn encode(&self) -> Vec<u8> {
        let body = match *self {
            Self::Welcome { has_same_generator } => write(0, &[], &[has_same_generator.into()]),
            Self::Generated(pos, hash, edits) => write(1, &[&numbers_of(pos)[..], &[hash]].concat(), edits),
            Self::Whole(pos, patch) => write(2, &numbers_of(pos), patch),
            Self::Changed(pos, patch) => write(3, &numbers_of(pos), patch),
            Self::Forget(pos) => write(4, &numbers_of(pos), &[]),
            Self::Answer(Ok(())) => write(5, &[], &[]),
            Self::Answer(Err(refusal)) => write(6, &[], &[refusal as u8]),
        };
        let mut out = Writer::default();
        out.bytes(&body.0);
        out.0
    }

    /// From what follows the length.
    pub fn decode(body: &'a [u8]) -> Option<Self> {
        read(body, |tag, input| {
            Some(match tag {
                0 => Self::Welcome { has_same_generator: input.array()? != [0] },
                1 => Self::Generated(read_column(input)?, input.count()?, rest(input)),
                2 => Self::Whole(read_column(input)?, rest(input)),
                3 => Self::Changed(read_column(input)?, rest(input)),
                4 => Self::Forget(read_column(input)?),
                5 => Self::Answer(Ok(())),
                6 => Self::Answer(Err(*REFUSALS.get(usize::from(input.array::<1>()?[0]))?)),
                _ => return None,
            })
        })
    }
}
