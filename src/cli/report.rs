//! A result, for people and as JSON. The JSON keys are kept for good.

use super::say;
use crate::simulation::Simulation;
use crate::studies::Outcome;
use crate::studies::census::Census;
use crate::studies::identity::Identity;
use crate::studies::search::Record;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::{Map, Value, json};
use std::io::Write;
use teem_core::board::{Bounds, Summary};
use teem_core::error::Result;
use teem_core::numbers::{counted, grouped};

#[derive(Default)]
pub(super) struct Report {
    object: Map<String, Value>,
    lines: Vec<String>,
}

fn exact(number: &impl ToString) -> Value {
    Value::Number(number.to_string().parse().expect("an integer is a JSON number"))
}

impl Report {
    /// People are not shown a field that has no `text`.
    pub fn with(mut self, key: &str, value: impl Into<Value>, text: Option<String>) -> Self {
        self.object.insert(key.into(), value.into());
        // Control characters from a file must not reach the terminal.
        self.lines.extend(text.map(|text| format!("{key:<11} {}", text.replace(char::is_control, " "))));
        self
    }

    pub fn with_summary(self, Summary { rule, generation, population, bounds, digest, .. }: &Summary) -> Self {
        let bounds = bounds.as_ref().map(|Bounds { x, y, width, height }| [x, y, width, height]);
        let place = bounds.map(|[x, y, width, height]| format!("{width}x{height} at {x},{y}"));
        self.with("rule", &**rule, Some(rule.clone()))
            .with("generation", exact(generation), Some(grouped(generation)))
            .with("population", exact(population), Some(grouped(population)))
            .with("bounds", bounds.map(|bounds| bounds.iter().map(exact).collect::<Value>()), place)
            .with("digest", digest.clone(), digest.clone())
    }

    pub fn with_run(self, simulation: &Simulation, generations: BigUint) -> Self {
        let seed = simulation.facts().seed;
        let seconds = simulation.stepping_time().as_secs_f64();
        let pace = generations.to_f64().unwrap_or(f64::MAX) / seconds;
        let rate = if pace.is_finite() {
            format!(", at {} a second", simulation.facts().grid.describe_rate(pace))
        } else {
            String::new()
        };
        let speed = (generations.bits() > 0).then(|| format!("{seconds:.3}{rate}"));
        let engine = simulation.engine().to_string();
        let device = simulation.device();
        let mut report = self.with("seed", seed, seed.map(|seed| seed.to_string()));
        if let Some(chance) = simulation.facts().chance {
            report = report.with("chance", json!(chance), Some(chance.to_string()));
        }
        report
            .with("engine", &*engine, Some(engine.clone()))
            .with("device", &*device, Some(device.clone()))
            .with("seconds", seconds, speed)
    }

    /// If it `may_be_earlier` than the outcome says, its `since` is not known.
    pub fn with_outcome(self, outcome: &Outcome, may_be_earlier: bool) -> Self {
        let kind = outcome.kind();
        let period = outcome.period();
        let mut object = json!({"kind": kind, "since": outcome.since().map(exact), "period": period});
        if let Some((dx, dy)) = outcome.displacement() {
            object["displacement"] = json!([exact(dx), exact(dy)]);
        }
        let mut text = outcome.to_string();
        if may_be_earlier {
            object["since_at_most"] = object["since"].take();
            text += ". It may have begun earlier: the checkpoint cannot tell";
        }
        self.with("outcome", object, Some(text))
    }

    pub fn with_identity(self, identity: &Identity) -> Self {
        let cycle = identity.cycle();
        let object = json!({
            "kind": identity.kind(),
            "period": cycle.map(|cycle| cycle.period),
            "displacement": cycle.map(|cycle| cycle.displacement),
            "speed": cycle.and_then(|cycle| cycle.speed()),
            "heat": cycle.map(|cycle| cycle.heat),
            "volatility": cycle.and_then(|cycle| cycle.volatility),
            "populations": cycle.map(|cycle| cycle.populations),
            "bounding_box": cycle.map(|cycle| cycle.bounding_box),
            "apgcode": cycle.and_then(|cycle| cycle.apgcode.as_ref()),
            "name": cycle.and_then(|cycle| cycle.name),
        });
        let mut report = self.with("identity", object, Some(identity.kind().into()));
        report.lines.extend(identity.details().into_iter().map(|(name, text)| format!("{name:<11} {text}")));
        report
    }

    /// `None` is a census that was interrupted, or failed.
    pub fn with_census(self, census: Option<&Census>) -> Self {
        let Some(census) = census else { return self.with("census", Value::Null, None) };
        let objects = census.objects();
        let remainder = census.remainder();
        let known = census.entries.iter().map(|entry| (Some(&entry.apgcode), entry.name, entry.count));
        let unknown = remainder.is_some().then_some((None, Some("unclassified"), census.unclassified_groups));
        let entries = known
            .chain(unknown)
            .map(|(apgcode, name, count)| json!({"apgcode": apgcode, "name": name, "count": count}));
        let unclassified = remainder.map(|cells| format!("; unclassified: {cells}")).unwrap_or_default();
        let heading = counted(objects, "object") + &unclassified;
        let mut report = self.with("census", entries.collect::<Value>(), Some(heading));
        let name_width = census.entries.iter().filter_map(|entry| entry.name).map(str::len).max().unwrap_or(0);
        report.lines.extend(census.entries.iter().map(|entry| {
            let count = grouped(entry.count);
            let share = entry.share(objects);
            let name = entry.name.unwrap_or("");
            format!("{count:>11} {share:>7}  {name:<name_width$}  {}", entry.apgcode)
        }));
        report
    }

    /// For people only: a search's JSON is its record.
    pub fn with_search(mut self, record: &Record) -> Self {
        const COMMONEST: usize = 12;
        const RAREST: usize = 12;
        const LONGEST_LIVED: usize = 3;
        let soups = &record.soups;
        let rate = record.rate().map(|rate| format!(", at {} soups a second", grouped(rate))).unwrap_or_default();
        let mut finds = record.haul.commonest_first();
        let facts = [
            ("rule", soups.rule.to_string()),
            ("symmetry", soups.symmetry.to_string()),
            ("root", soups.root.clone()),
            ("soups", grouped(record.count())),
            ("objects", format!("{}, of {}", grouped(record.haul.objects()), counted(finds.len(), "kind"))),
            ("engine", record.engine.clone()),
            ("device", record.device.clone()),
            ("seconds", format!("{:.3}{rate}", record.seconds)),
        ];
        for (key, text) in facts {
            self = self.with(key, Value::Null, Some(text));
        }
        let mut rarest = record.haul.rarest_first();
        finds.truncate(COMMONEST);
        rarest.retain(|find| !finds.contains(find));
        rarest.truncate(RAREST);
        for (heading, finds) in [("commonest", finds), ("rarest", rarest)] {
            self.lines.extend((!finds.is_empty()).then(|| heading.into()));
            self.lines.extend(finds.into_iter().map(|(apgcode, find)| {
                let name = Record::name_of(apgcode).map(|name| format!(" ({name})")).unwrap_or_default();
                format!("{:>15}  {apgcode}{name}, first in {}", grouped(find.count), soups.name(find.samples[0]))
            }));
        }
        let longest = record.longest_lived.list();
        self.lines.extend((!longest.is_empty()).then(|| "longest-lived".into()));
        self.lines.extend(longest.iter().take(LONGEST_LIVED).map(|lifespan| {
            format!("{:>15}  generations, in {}", grouped(lifespan.generations), soups.name(lifespan.index))
        }));
        self
    }

    /// For when standard output holds a pattern.
    pub fn print_aside(self) {
        let _ = writeln!(std::io::stderr(), "{}", self.lines.join("\n"));
    }

    pub fn print(self, as_json: bool) -> Result<()> {
        if as_json { say(Value::Object(self.object)) } else { say(self.lines.join("\n")) }
    }
}
