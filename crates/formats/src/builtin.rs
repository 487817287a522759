//! The patterns that teem knows by name. Tests hold each one to its stated behaviour.

use crate::Pattern;
use Behaviour::{Gun, Oscillator, Replicator, Settles, Spaceship, Still, Vanishes};
use teem_core::numbers::counted;

pub struct Builtin {
    pub name: &'static str,
    pub behaviour: Behaviour,
    /// The side of the smallest square board that leaves it room to work.
    pub room: u32,
    pub rule: &'static str,
    remark: &'static str,
    cells: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Still,
    Oscillator { period: u64 },
    Spaceship { period: u64, dx: i64, dy: i64 },
    Gun { period: u64 },
    Settles { lifespan: u64, population: u64 },
    Vanishes { lifespan: u64 },
    Replicator { period: u64, copies: u64 },
}

const fn life(
    name: &'static str,
    behaviour: Behaviour,
    room: u32,
    remark: &'static str,
    cells: &'static str,
) -> Builtin {
    Builtin { name, behaviour, room, rule: "B3/S23", remark, cells }
}

const fn under(rule: &'static str, pattern: Builtin) -> Builtin {
    Builtin { rule, ..pattern }
}

/// Grouped by kind.
#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    life("block", Still, 4, "The most common object in ash", "2o$2o!"),
    life("beehive", Still, 6, "The second most common still life", "b2o$o2bo$b2o!"),
    life("loaf", Still, 6, "The third most common still life", "b2o$o2bo$bobo$2bo!"),
    life("boat", Still, 5, "The only still life of five cells", "2o$obo$bo!"),
    life("eater", Still, 6, "Swallows a glider and mends itself", "2o$obo$2bo$2b2o!"),

    life("blinker", Oscillator { period: 2 }, 5, "The smallest oscillator", "3o!"),
    life("toad", Oscillator { period: 2 }, 6, "Two rows that puff in and out", "b3o$3o!"),
    life("beacon", Oscillator { period: 2 }, 6, "Two blocks whose corners flash", "2o$2o$2b2o$2b2o!"),
    life("clock", Oscillator { period: 2 }, 6, "Seems to tick round", "2bo$obo$bobo$bo!"),
    life("pulsar", Oscillator { period: 3 }, 17, "Large, yet common in soups",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
    life("figure-eight", Oscillator { period: 8 }, 12, "Two squares that wind round each other", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    life("galaxy", Oscillator { period: 8 }, 15, "Four arms that whirl", "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    life("tumbler", Oscillator { period: 14 }, 12, "Turns itself upside down", "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    life("pentadecathlon", Oscillator { period: 15 }, 18, "Grows from a row of ten cells", "2bo4bo$2ob4ob2o$2bo4bo!"),
    life("queen-bee-shuttle", Oscillator { period: 30 }, 26, "Flies to and fro between two blocks",
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),

    life("glider", Spaceship { period: 4, dx: 1, dy: 1 }, 6, "The smallest spaceship", "bo$2bo$3o!"),
    life("lightweight-spaceship", Spaceship { period: 4, dx: -2, dy: 0 }, 10, "The smallest that flies straight", "bo2bo$o$o3bo$4o!"),
    life("middleweight-spaceship", Spaceship { period: 4, dx: -2, dy: 0 }, 12, "One cell longer", "3bo$bo3bo$o$o4bo$5o!"),
    life("heavyweight-spaceship", Spaceship { period: 4, dx: -2, dy: 0 }, 12, "The longest that needs no escort", "3b2o$bo4bo$o$o5bo$6o!"),
    life("loafer", Spaceship { period: 7, dx: -1, dy: 0 }, 16, "Pushes a loaf ahead of it",
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    life("copperhead", Spaceship { period: 10, dx: 0, dy: -1 }, 18, "Small and slow, yet unknown until 2016",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),

    life("gosper-glider-gun", Gun { period: 30 }, 48, "The first pattern known to grow for ever",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    life("simkin-glider-gun", Gun { period: 120 }, 64, "Two Herschels chase each other among blocks",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"),

    life("diehard", Vanishes { lifespan: 130 }, 48, "Seven cells that put up a long fight", "6bo$2o$bo3b3o!"),
    life("b-heptomino", Settles { lifespan: 148, population: 28 }, 96, "Turns up all through a young soup", "ob2o$3o$bo!"),
    life("pi-heptomino", Settles { lifespan: 173, population: 55 }, 96, "Bursts out symmetrically", "3o$obo$obo!"),
    life("thunderbird", Settles { lifespan: 243, population: 46 }, 96, "Six cells that spread their wings", "3o2$bo$bo$bo!"),
    life("r-pentomino", Settles { lifespan: 1103, population: 116 }, 600, "Five cells that throw out six gliders", "b2o$2o$bo!"),
    life("acorn", Settles { lifespan: 5206, population: 633 }, 2600, "Seven cells that grow into an oak", "bo$3bo$2o2b3o!"),
    life("rabbits", Settles { lifespan: 17_331, population: 1744 }, 8800, "Nine cells that multiply", "o3b3o$3o2bo$bo!"),

    under("B36/S23", life("highlife-replicator", Replicator { period: 12, copies: 2 }, 64, "Copies itself along a diagonal",
        "2b3o$bo2bo$o3bo$o2bo$3o!")),
    under("B1357/S1357", life("replicating-face", Replicator { period: 8, copies: 8 }, 64, "Under this rule, any drawing is copied",
        "bo3bo$bo3bo2$o5bo$b5o!")),
    under("B2/S", life("seeds-moon", Spaceship { period: 1, dx: -1, dy: 0 }, 8, "Flies at the speed of light", "bo$o$o$bo!")),
    under("B36/S125", life("two-by-two-bar", Oscillator { period: 6 }, 12, "Stays made of 2x2 squares", "8o$8o!")),
];

impl Builtin {
    /// Case, and hyphens against spaces or underscores, do not matter.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim().to_lowercase().replace([' ', '_'], "-");
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    pub fn kind(&self) -> &'static str {
        match self.behaviour {
            _ if self.rule != "B3/S23" => "Other rules",
            Still => "Still lifes",
            Oscillator { .. } => "Oscillators",
            Spaceship { .. } => "Spaceships",
            Gun { .. } | Replicator { .. } => "Guns",
            Settles { .. } | Vanishes { .. } => "Methuselahs",
        }
    }

    pub fn description(&self) -> String {
        let fact = match self.behaviour {
            Still => "Never changes".into(),
            Oscillator { period } => format!("Period {period}"),
            Spaceship { period, dx, dy } => {
                format!(
                    "Moves {} every {}",
                    counted(dx.abs().max(dy.abs()) as u64, "cell"),
                    counted(period, "generation")
                )
            }
            Gun { period } => format!("Fires a glider every {period} generations"),
            Settles { lifespan, population } => {
                format!("Settles into {} after {}", counted(population, "cell"), counted(lifespan, "generation"))
            }
            Vanishes { lifespan } => format!("Dies out after {lifespan} generations"),
            Replicator { period, copies } => format!("Becomes {copies} of itself in {period} generations"),
        };
        let rule = if self.rule == "B3/S23" { String::new() } else { format!(" under {}", self.rule) };
        format!("{}. {fact}{rule}.", self.remark)
    }

    pub fn pattern(&self) -> Pattern {
        let text =
            format!("#N {}\n#C {}\nx = 0, y = 0, rule = {}\n{}", self.name, self.description(), self.rule, self.cells);
        Pattern { room: self.room, ..text.parse().expect("tests read every built-in pattern") }
    }
}

impl Pattern {
    /// One of the patterns that `teem patterns` lists, such as `glider`.
    pub fn builtin(name: &str) -> Option<Self> {
        Builtin::named(name).map(Builtin::pattern)
    }
}
