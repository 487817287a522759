//! What ranks say to each other. Between processes it is serialised, and all of them are the same program.

use super::frames::{Detail, FramePart};
use super::layout::Transfer;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use teem_core::board::{Bitmap, GridRule, Rect, Soup, Survey, View};
use teem_core::error::{Error, ErrorKind, Remedy};
use teem_engines::sleep::Awake;
use teem_engines::{Aging, EngineKind};
use teem_formats::checkpoint::{self, Stretch};

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    Order(Order),
    Reply(Reply),
    /// It has no planes if the sender has failed, and its reply then says why.
    Halo(Transfer, Planes),
}

/// Names a copy of the board that the ranks keep.
pub(super) type CopyId = u64;

/// Most are a method of an engine.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Order {
    Start {
        #[serde(with = "spelled")]
        board: GridRule,
        generations: Option<f64>,
    },
    SetRule(#[serde(with = "spelled")] GridRule),
    Advance(Steps),
    KeepAges(bool),
    Fill(Soup),
    Write(Planes),
    Read(Rect),
    Population,
    Survey {
        only_odd_states: bool,
    },
    Frame {
        view: View,
        detail: Detail,
    },
    Awake(Option<View>),
    KeepPast(bool),
    Remember(usize),
    Recall(usize, Rect),
    SteadyAge(u8),
    Copy(CopyId),
    Load(CopyId),
    Matches {
        copy: CopyId,
        only_odd_states: bool,
    },
    /// The band of a copy that has this rectangle.
    ReadCopy(CopyId, Rect),
    Forget(CopyId),
    /// Whether a file can be opened for writing.
    CheckFile(String),
    /// How the strip of a copy, or else of the board, would lie in a checkpoint.
    Measure(Option<CopyId>),
    Save {
        copy: Option<CopyId>,
        file: String,
        after: Stretch,
    },
    /// The last order, which has no reply.
    Quit,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Steps {
    pub generations: u64,
    pub aging: Aging,
    pub counted_every: Option<u64>,
    pub odd: bool,
    /// Whether the halos are out of date.
    pub is_edited: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    /// From the top of the strip.
    pub answers: Result<Vec<Answer>, Failure>,
    /// Whether the rank's process has been asked to stop.
    pub is_interrupted: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Done,
    Started(Started),
    Cells(Planes),
    Populations(Vec<u64>),
    Survey(Survey),
    Frame(FramePart),
    /// The cells that a half owns, and which of its tiles are awake.
    Awake(Rect, Option<Awake>),
    Matches(bool),
    Stretch(Stretch),
}

/// A rank's engines. The bytes are those of its whole strip.
#[derive(Serialize, Deserialize)]
pub(super) struct Started {
    pub rank: usize,
    pub kind: EngineKind,
    pub device: String,
    pub stride: u64,
    pub age_bytes: u64,
    pub past_bytes: Option<u64>,
    pub spare_bytes: u64,
}

impl Answer {
    pub fn into_cells(self) -> Option<Vec<Bitmap>> {
        if let Self::Cells(Planes(cells)) = self { Some(cells) } else { None }
    }

    pub fn add_populations(answers: Vec<Self>) -> Vec<u64> {
        let mut sums = Vec::new();
        for answer in answers {
            let Self::Populations(populations) = answer else { continue };
            sums.resize(populations.len(), 0);
            sums.iter_mut().zip(populations).for_each(|(sum, population)| *sum += population);
        }
        sums
    }

    pub fn merge_surveys(answers: Vec<Self>) -> Survey {
        let survey = |answer| if let Self::Survey(survey) = answer { Some(survey) } else { None };
        answers.into_iter().filter_map(survey).fold(Survey::default(), Survey::merge)
    }
}

/// The bit planes of a rectangle. They are serialised as they lie in memory.
#[derive(Clone, Default)]
pub(super) struct Planes(pub Vec<Bitmap>);

impl Planes {
    /// `part` has the same columns as `planes`.
    pub fn rows_of(planes: &[Bitmap], part: Rect) -> Self {
        let mut rows = Bitmap::planes(part, planes.len());
        rows.iter_mut().zip(planes).for_each(|(rows, plane)| rows.copy_rows_of(plane));
        Self(rows)
    }
}

impl Serialize for Planes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let as_bytes = |words| serde_bytes::Bytes::new(bytemuck::cast_slice::<u64, u8>(words));
        serializer.collect_seq(self.0.iter().map(|plane| (plane.rect(), as_bytes(plane.words()))))
    }
}

impl<'de> Deserialize<'de> for Planes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let plane = |(rect, bytes): (Rect, &[u8])| {
            let mut plane = Bitmap::new(rect);
            bytemuck::cast_slice_mut(plane.words_mut()).copy_from_slice(bytes);
            plane
        };
        Ok(Self(Vec::deserialize(deserializer)?.into_iter().map(plane).collect()))
    }
}

/// A rule travels as a checkpoint holds it, so only rank 0 needs its file.
mod spelled {
    use super::{Deserialize, Deserializer, GridRule, Serialize, Serializer, checkpoint};

    pub fn serialize<S: Serializer>(rule: &GridRule, serializer: S) -> Result<S::Ok, S::Error> {
        checkpoint::spell_rule(rule).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<GridRule, D::Error> {
        let (name, table): (String, _) = Deserialize::deserialize(deserializer)?;
        checkpoint::parse_rule(&name, table).map_err(serde::de::Error::custom)
    }
}

/// An error, with those of its remedies that an engine can have.
#[derive(Serialize, Deserialize)]
pub(super) struct Failure {
    kind: ErrorKind,
    cause: String,
    /// Places in [`REMEDIES`].
    remedies: Vec<usize>,
}

const REMEDIES: [Remedy; 5] =
    [Remedy::SmallerBoard, Remedy::MoreMemory, Remedy::FewerThreads, Remedy::CpuEngine, Remedy::ListAdapters];

impl Failure {
    pub fn of(error: Error) -> Self {
        let place = |remedy| REMEDIES.iter().position(|known| known == remedy);
        Self {
            kind: error.kind(),
            cause: error.to_string(),
            remedies: error.remedies().iter().filter_map(place).collect(),
        }
    }

    pub fn into_error(self) -> Error {
        let remedies = self.remedies.into_iter().map(|place| REMEDIES[place].clone());
        remedies.fold(Error::new(self.kind, self.cause), Error::with)
    }
}
