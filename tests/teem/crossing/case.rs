//! One combination of features, and whether the manual says that it is refused.

use crate::Sandbox;
use rand::prelude::*;
use rand::rngs::StdRng;
use std::fmt;
use teem_core::rule::{Rule, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrontEnd {
    Command,
    Link,
    Sweep,
    Library,
    Python,
    #[cfg(feature = "mpi")]
    Ranks,
    #[cfg(feature = "viewer")]
    Window,
}

impl FrontEnd {
    /// Each is there as often as it is to be drawn. The slow ones are rare.
    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::Command; 8];
        all.extend([Self::Link, Self::Sweep, Self::Library, Self::Python].repeat(2));
        #[cfg(feature = "mpi")]
        all.extend([Self::Ranks; 3]);
        #[cfg(feature = "viewer")]
        all.push(Self::Window);
        all
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Torus,
    DeadEdges,
    Plane,
    /// Each has a suffix, with W and H for the sides.
    Twisted(&'static str),
    Tube(&'static str),
}

const TOPOLOGIES: [Topology; 14] = [
    Topology::Torus,
    Topology::Torus,
    Topology::DeadEdges,
    Topology::DeadEdges,
    Topology::Plane,
    Topology::Plane,
    Topology::Plane,
    Topology::Twisted(":TW+3,H"),
    Topology::Twisted(":KW*,H"),
    Topology::Twisted(":KW,H*"),
    Topology::Twisted(":CW,H"),
    Topology::Twisted(":SW"),
    Topology::Tube(":T0,H"),
    Topology::Tube(":PW,0"),
];

/// An engine, with its threads or its adapters.
const MEANS: [&str; 9] = [
    "--engine auto",
    "--engine auto",
    "--engine cpu --threads 1",
    "--engine cpu --threads 3",
    "--engine hashlife",
    "--engine hashlife",
    "--engine reference",
    "--engine gpu",
    "--adapter 0,0",
];

const PATTERN_FILES: [&str; 4] = ["end.rle", "end.mc", "end.cells", "end.lif"];
const OTHER_FILES: [&str; 6] = ["end.npy", "end.png", "film.gif", "frames.npy", "series.csv", "end.rle.gz"];

pub struct Case {
    pub front_end: FrontEnd,
    pub rule: Rule,
    pub topology: Topology,
    pub size: (u64, u64),
    pub seed: u64,
    pub noise: Option<f64>,
    pub update_probability: Option<f64>,
    /// Those before the stop, and those after it.
    pub means: [&'static str; 2],
    pub stop: u64,
    pub end: u64,
    pub until_stable: bool,
    pub census: bool,
    pub outputs: Vec<&'static str>,
}

impl Case {
    /// Most combinations that are drawn blindly would be refused, so those are mostly drawn again.
    pub fn draw(seed: u64) -> Self {
        let random = &mut StdRng::seed_from_u64(seed);
        let front_ends = FrontEnd::all();
        let front_end = front_ends[seed as usize % front_ends.len()];
        let may_be_refused = random.random_bool(0.2);
        loop {
            let case = Self::draw_blindly(front_end, random);
            if case.can_be_asked_for() && (may_be_refused || case.causes_for_refusal().is_empty()) {
                return case;
            }
        }
    }

    fn draw_blindly(front_end: FrontEnd, random: &mut StdRng) -> Self {
        let mut rules = Rule::one_of_each_family(random);
        rules.extend(["Life", "Life", "LifeSuper", "WireWorld"].map(|name| name.parse::<Rule>().unwrap()));
        let topology = *TOPOLOGIES.choose(random).unwrap();
        let width = random.random_range(8..140);
        let height = if topology == Topology::Twisted(":SW") { width } else { random.random_range(8..70) };
        let end = random.random_range(2..90);
        let files = match front_end {
            FrontEnd::Sweep => Vec::new(),
            _ if Self::writes_only_patterns(front_end) => PATTERN_FILES.to_vec(),
            _ => [&PATTERN_FILES[..], &OTHER_FILES].concat(),
        };
        let has_more = !Self::writes_only_patterns(front_end);
        Self {
            front_end,
            rule: rules.choose(random).unwrap().clone(),
            topology,
            size: (width, height),
            seed: random.random(),
            noise: random.random_bool(0.15).then_some(0.02),
            update_probability: random.random_bool(0.15).then_some(0.8),
            means: [(); 2].map(|()| *MEANS.choose(random).unwrap()),
            stop: random.random_range(1..end),
            end,
            until_stable: has_more && random.random_bool(0.3),
            census: has_more && random.random_bool(0.3),
            outputs: files.into_iter().filter(|_| random.random_bool(0.3)).collect(),
        }
    }

    /// The others have other ways to make pictures and series, whose own tests compare them with the command's.
    fn writes_only_patterns(front_end: FrontEnd) -> bool {
        !matches!(front_end, FrontEnd::Command | FrontEnd::Link) && !Self::is_over_ranks(front_end)
    }

    fn is_over_ranks(_front_end: FrontEnd) -> bool {
        #[cfg(feature = "mpi")]
        return _front_end == FrontEnd::Ranks;
        #[cfg(not(feature = "mpi"))]
        false
    }

    /// Whether the front end has words for it, and would meet any cause for refusal before its first generation.
    fn can_be_asked_for(&self) -> bool {
        let causes = self.causes_for_refusal();
        let is_refused_late = causes == self.causes_among_outputs() && Self::writes_only_patterns(self.front_end)
            || causes == self.causes_in(self.means[1]) && self.causes_in(self.means[0]).is_empty();
        let has_several_cards = self.means.contains(&"--adapter 0,0");
        let has_words = match self.front_end {
            FrontEnd::Link => !self.rule.needs_a_file(),
            FrontEnd::Sweep => !has_several_cards,
            FrontEnd::Library => causes.is_empty(),
            #[cfg(feature = "viewer")]
            FrontEnd::Window => causes.is_empty() && !self.rule.needs_a_file() && !self.has_chance(),
            _ => true,
        };
        has_words && (causes.is_empty() || !is_refused_late && self.causes_in(self.means[1]).is_empty())
    }

    pub fn has_chance(&self) -> bool {
        self.noise.is_some() || self.update_probability.is_some()
    }

    fn is_endless(&self) -> bool {
        matches!(self.topology, Topology::Plane | Topology::Tube(_))
    }

    fn is_larger_than_life(&self) -> bool {
        matches!(self.rule.transition(), Transition::Count(_))
    }

    /// Words of which a refusal must have one. There are none if it is to work.
    pub fn causes_for_refusal(&self) -> Vec<&'static str> {
        let has_a_suffix = matches!(self.topology, Topology::Twisted(_) | Topology::Tube(_));
        let live_cells = self.rule.of_live_cells();
        let causes = [
            (self.is_larger_than_life() && has_a_suffix, "Larger than Life"),
            (self.rule.fills_empty_space() && self.is_endless(), "empty space"),
            (self.has_chance() && self.is_endless(), "bounded board"),
            (self.has_chance() && self.rule.marks().is_some(), "marks"),
            (self.noise.is_some() && self.rule.states() > 2, "two states"),
            (self.has_chance() && self.until_stable, "stable"),
            (self.census && live_cells.block().is_none(), "census"),
        ];
        let mut causes = named(&causes);
        causes.extend(self.means.iter().flat_map(|means| self.causes_in(means)));
        causes.extend(self.causes_among_outputs());
        if Self::is_over_ranks(self.front_end) {
            let has_other_files = self.outputs.iter().any(|name| !["end.png", "series.csv"].contains(name));
            let is_refused = self.census || self.has_chance() || has_other_files;
            causes.extend(named(&[(is_refused, "--mpi"), (has_a_suffix || self.is_endless(), "ranks")]));
        }
        causes
    }

    fn causes_in(&self, means: &str) -> Vec<&'static str> {
        let suits_hashlife = self.topology == Topology::Plane && !self.is_larger_than_life();
        named(&[(means.contains("hashlife") && !suits_hashlife, "HashLife")])
    }

    fn causes_among_outputs(&self) -> Vec<&'static str> {
        let has_two_states = self.outputs.iter().any(|name| ["end.cells", "end.lif"].contains(name));
        named(&[(has_two_states && self.rule.of_live_cells().states() > 2, "two states")])
    }

    /// An empty folder, but for any table that the rule needs.
    pub fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        if let Some(text) = self.rule.file_text() {
            sandbox.write(&format!("{}.rule", self.rule), format!("@RULE {}\n{text}", self.rule));
        }
        sandbox
    }

    /// The board, as names and values that the command line, links and Python share.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let (width, height) = self.size;
        let (suffix, edges) = match self.topology {
            Topology::Torus => ("", Some("wrap")),
            Topology::DeadEdges => ("", Some("dead")),
            Topology::Plane => ("", Some("infinite")),
            Topology::Twisted(suffix) | Topology::Tube(suffix) => (suffix, None),
        };
        let suffix = suffix.replace('W', &width.to_string()).replace('H', &height.to_string());
        let mut settings = vec![
            ("rule", format!("{}{suffix}", self.rule)),
            ("size", format!("{width}x{height}")),
            ("seed", self.seed.to_string()),
        ];
        settings.extend(edges.map(|edges| ("edges", edges.into())));
        settings
    }

    pub fn board(&self) -> String {
        let options = self.settings().into_iter().map(|(name, value)| format!("--{name} {value} "));
        options.collect::<String>() + "--rules . " + &self.chance()
    }

    pub fn chance(&self) -> String {
        let probabilities = [("noise", self.noise), ("update-probability", self.update_probability)];
        probabilities.iter().filter_map(|(name, value)| Some(format!(" --{name} {}", (*value)?))).collect()
    }

    /// The options of `teem run` that make the outputs at a generation.
    pub fn job(&self, goal: u64) -> String {
        let mut job = format!("--to {goal}");
        for &name in &self.outputs {
            job += &match name {
                "series.csv" if Self::is_over_ranks(self.front_end) => format!(" --series {name}"),
                "series.csv" => format!(" --series {name} --columns births,activity"),
                "frames.npy" => format!(" --stack {name}"),
                _ => format!(" -o {name}"),
            };
        }
        let has = |names: &[&str]| self.outputs.iter().any(|name| names.contains(name));
        let options = [
            (has(&["series.csv", "frames.npy", "film.gif"]), " --every 7"),
            (has(&["end.png", "film.gif"]), " --image-size 90x60"),
            (has(&["frames.npy"]), " --region -4,-4,8,8"),
            (self.until_stable, " --until-stable"),
            (self.census, " --census"),
        ];
        job + &named(&options).concat()
    }
}

fn named(choices: &[(bool, &'static str)]) -> Vec<&'static str> {
    choices.iter().filter(|(is_so, _)| *is_so).map(|&(_, name)| name).collect()
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { front_end, means: [before, after], stop, .. } = self;
        write!(f, "{front_end:?}, {} {}, with {before} up to {stop} and then {after}", self.board(), self.job(self.end))
    }
}
