//! `CUDA_VISIBLE_DEVICES`, by which Slurm and others give a job some of a machine's NVIDIA cards.

use std::sync::atomic::{AtomicBool, Ordering};

pub(super) const VARIABLE: &str = "CUDA_VISIBLE_DEVICES";

static HAS_MISSED_EVERY_CARD: AtomicBool = AtomicBool::new(false);

/// What tells a card from others of its model. Either part is empty where the back end does not give it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    /// Such as `0000:3b:00.0`.
    pub bus: String,
    /// In lower case, with the usual dashes.
    pub uuid: String,
}

pub(super) fn setting() -> Option<String> {
    std::env::var_os(VARIABLE).map(|setting| setting.to_string_lossy().into_owned())
}

/// Records that a driver offered cards, and the setting named none of them.
pub(super) fn note_a_miss() {
    HAS_MISSED_EVERY_CARD.store(true, Ordering::Relaxed);
}

/// Whether the setting, and not the driver, is why no NVIDIA card is to be had.
pub(super) fn has_hidden_a_card() -> bool {
    HAS_MISSED_EVERY_CARD.load(Ordering::Relaxed) || setting().is_some_and(|setting| hides_all(&setting))
}

/// Whether the setting names no card, whichever cards there are.
pub(super) fn hides_all(setting: &str) -> bool {
    let first = setting.split(',').next().unwrap_or_default().trim();
    first.parse::<usize>().is_err() && !first.starts_with("GPU-") && !first.contains(':')
}

/// The places in `cards` of those that the setting names, in its order. The cards are in the order of their buses,
/// which is how Slurm numbers them. As in CUDA, the list ends at the first entry that names no one card.
pub(super) fn chosen(setting: &str, cards: &[Identity]) -> Vec<usize> {
    let mut places = Vec::new();
    for entry in setting.split(',') {
        match place_of(&entry.trim().to_lowercase(), cards) {
            Some(place) if !places.contains(&place) => places.push(place),
            _ => break,
        }
    }
    places
}

fn place_of(entry: &str, cards: &[Identity]) -> Option<usize> {
    if let Ok(number) = entry.parse() {
        return (number < cards.len()).then_some(number);
    }
    let names = |card: &Identity| match entry.strip_prefix("gpu-") {
        Some(start) => !start.is_empty() && card.uuid.starts_with(start),
        // NVIDIA's tools put more zeros in front.
        None => !card.bus.is_empty() && entry.trim_start_matches('0') == card.bus.trim_start_matches('0'),
    };
    let mut named = (0..cards.len()).filter(|&place| names(&cards[place]));
    named.next().filter(|_| named.next().is_none())
}

#[test]
fn cards_are_named_by_number_uuid_or_bus() {
    let card = |bus: &str, uuid: &str| Identity { bus: bus.into(), uuid: uuid.into() };
    let cards = [card("0000:3b:00.0", "aa11-0"), card("0000:5e:00.0", "aa22-0"), card("0000:af:00.0", "")];
    for (setting, expected) in [
        ("2, 0", &[2, 0][..]),
        ("GPU-AA22,GPU-aa11-0", &[1, 0]),
        ("00000000:AF:00.0", &[2]),
        ("1,7,0", &[1]),
        ("0,0", &[0]),
        ("GPU-aa", &[]),
    ] {
        assert_eq!(chosen(setting, &cards), expected, "{setting}");
        assert!(!hides_all(setting), "{setting}");
    }
    for setting in ["", "-1", "NoDevFiles", "MIG-aa11"] {
        assert!(chosen(setting, &cards).is_empty() && hides_all(setting), "{setting}");
    }
}
