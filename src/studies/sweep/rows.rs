//! A sweep's rows as lines of CSV. The columns are kept for good.

use super::plan::{Ending, Run, Sweep};
use crate::studies::Outcome;
use crate::studies::columns::Field;
use std::collections::HashMap;
use teem_core::board::{Survey, Tree};
use teem_core::error::quoted;

pub(super) fn names(sweep: &Sweep) -> Vec<&'static str> {
    let mut names = sweep.point_names();
    names.insert(2, "seed");
    names.extend(["generation", "population", "digest"]);
    if sweep.until_stable {
        names.extend(["outcome", "period", "limit"]);
    }
    names
}

pub(super) fn fields(sweep: &Sweep, number: usize, ending: &Ending) -> Vec<Field> {
    let run = sweep.run(number);
    let mut fields = sweep.point_fields(run);
    fields.insert(2, Field::Whole(run.seed.into()));
    fields.push(Field::Whole(ending.generation.into()));
    fields.push(Field::Whole(ending.population));
    fields.push(Field::Text(ending.digest.map(Survey::digest_text).unwrap_or_default()));
    if sweep.until_stable {
        fields.push(Field::Text(ending.kind.into()));
        fields.push(Field::whole(ending.period));
        fields.push(Field::Whole(sweep.generations.into()));
    }
    fields
}

pub(super) enum Line {
    Blank,
    /// Shards' files that have been joined repeat it.
    Header,
    Row(usize, Ending),
    /// The run was still going at a lower limit.
    Outdated,
    /// It was cut short, and may run on into the next line of a joined file.
    Torn,
}

/// Each line is read alone, so that a torn quotation does not swallow the next ones.
pub(super) struct LineReader<'a> {
    sweep: &'a Sweep,
    names: Vec<&'static str>,
    universes: HashMap<[String; 3], usize>,
    parser: csv_core::Reader,
}

impl<'a> LineReader<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        let universes = sweep.universes.iter().map(|universe| universe.words()).zip(0..).collect();
        Self { sweep, names: names(sweep), universes, parser: csv_core::Reader::new() }
    }

    /// The error says why the file is not this sweep's. `index` counts the lines before it that are not blank.
    pub fn read(&mut self, line: &str, index: usize) -> Result<Line, String> {
        let line = line.trim().trim_start_matches('\u{feff}');
        let fields = self.split(line);
        let has = |name: &str| fields.iter().any(|field| field == name);
        if line != "\"" && fields.iter().all(String::is_empty) {
            return Ok(Line::Blank);
        } else if fields == self.names {
            return Ok(Line::Header);
        }
        let cause = match self.read_row(&fields) {
            Ok(row) if index > 0 => return Ok(row),
            Err(cause) if index > 0 => format!("row {index} has {cause}"),
            _ => format!("it begins with {}, not {}", quoted(line), self.names.join(",")),
        };
        let is_a_header = fields[0] == "rule" && has("digest");
        if is_a_header && has("noise") != self.sweep.names_chance {
            Err(format!("it has {}columns of noise and update probability", if has("noise") { "" } else { "no " }))
        } else if is_a_header && has("limit") != self.sweep.until_stable {
            Err(format!("its runs {} until stable", if has("limit") { "went" } else { "did not go" }))
        } else if self.is_torn(line, &fields, index == 0) {
            Ok(Line::Torn)
        } else {
            Err(cause)
        }
    }

    fn split(&mut self, line: &str) -> Vec<String> {
        let mut text = vec![0; line.len() + 1];
        let mut ends = vec![0; line.len() + 2];
        self.parser.reset();
        let (_, _, written, count) = self.parser.read_record(line.as_bytes(), &mut text, &mut ends);
        // Empty input ends the record.
        let (.., more) = self.parser.read_record(&[], &mut text[written..], &mut ends[count..]);
        let ends = &ends[..count + more];
        let field = |(&start, &end)| String::from_utf8_lossy(&text[start..end]).trim().to_owned();
        [0].iter().chain(ends).zip(ends).map(field).collect()
    }

    fn is_torn(&mut self, line: &str, fields: &[String], is_first: bool) -> bool {
        const LONGEST_ROW: usize = 4096;
        let begins_a_line = |reader: &Self, text: &str| {
            reader.names.join(",").starts_with(text) || !is_first && reader.begins_a_row(text)
        };
        let is_cut = match fields.len().cmp(&self.names.len()) {
            std::cmp::Ordering::Less => true,
            std::cmp::Ordering::Equal => self.has_a_short_end(fields) || self.names.join(",").starts_with(line),
            std::cmp::Ordering::Greater => false,
        };
        if line.len() > LONGEST_ROW {
            return false;
        }
        is_cut && begins_a_line(self, line)
            || line.char_indices().skip(1).any(|(joint, _)| {
                let rest = self.split(line[joint..].trim_start_matches('\u{feff}'));
                (rest == self.names || self.read_row(&rest).is_ok()) && begins_a_line(self, &line[..joint])
            })
    }

    /// Whether the last field lacks digits: a digest has 16, and a limit is no less than its row's generation.
    fn has_a_short_end(&self, fields: &[String]) -> bool {
        let last = &fields[fields.len() - 1];
        if !self.sweep.until_stable {
            return last.len() < 16 && last.bytes().all(|digit| digit.is_ascii_hexdigit());
        }
        let generation = self.names.iter().position(|&name| name == "generation").expect("every row has one");
        let numbers = last.parse::<u64>().ok().zip(fields[generation].parse().ok());
        last.is_empty() || numbers.is_some_and(|(limit, generation)| limit < generation)
    }

    fn begins_a_row(&self, text: &str) -> bool {
        let text = &text.replace('"', "");
        let mut rules = self.sweep.universes.iter().map(|universe| &universe.name);
        rules.any(|rule| rule.starts_with(text) || text.strip_prefix(rule).is_some_and(|rest| rest.starts_with(',')))
    }

    fn universe(&self, fields: &[String]) -> Option<usize> {
        self.universes.get(&[0, 3, 4].map(|column| fields[column].clone())).copied()
    }

    /// The error names what is wrong in the row.
    fn read_row(&self, fields: &[String]) -> Result<Line, String> {
        if fields.len() != self.names.len() {
            return Err(format!("{} fields", fields.len()));
        }
        let field = |name: &str| self.names.iter().position(|&own| own == name).map(|column| fields[column].as_str());
        let text = |name: &str| field(name).unwrap_or_default();
        let bad = |name: &str| format!("{name} {}", quoted(text(name)));
        let whole = |name: &str| text(name).parse::<u64>().map_err(|_| bad(name));
        let real = |name: &str, default| field(name).map_or(Ok(default), |text| text.parse().map_err(|_| bad(name)));
        let universe = self.universe(fields).ok_or_else(|| ["rule", "size", "edges"].map(bad).join(", "))?;
        let number = self.sweep.number_of(Run {
            universe,
            noise: real("noise", 0.0)?,
            update_probability: real("update_probability", 1.0)?,
            density: real("density", 0.0)?,
            seed: whole("seed")?,
        })?;
        let population = text("population").parse().map_err(|_| bad("population"))?;
        let is_large = population > u128::from(Tree::MOST_CELLS_FOR_A_DIGEST);
        let digest = match text("digest") {
            "" if is_large && self.sweep.universes[universe].grid.is_endless() => None,
            hex => Some(u64::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 16).ok_or_else(|| bad("digest"))?),
        };
        let running = Outcome::Running.kind();
        let outcome = field("outcome").unwrap_or(running);
        let kind = Outcome::KINDS.into_iter().find(|&kind| kind == outcome).ok_or_else(|| bad("outcome"))?;
        let ending = Ending {
            generation: whole("generation")?,
            population,
            digest: digest.map(|digest| [digest as u32, (digest >> 32) as u32]),
            kind,
            period: (kind != running).then(|| whole("period")).transpose()?,
        };
        let limit = if self.sweep.until_stable { "limit" } else { "generation" };
        // A run that has ended would end in the same way under a higher limit.
        match whole(limit)? {
            own if own == self.sweep.generations => Ok(Line::Row(number, ending)),
            own if own > self.sweep.generations || own < ending.generation || !self.sweep.until_stable => {
                Err(bad(limit))
            }
            _ if kind == running => Ok(Line::Outdated),
            _ => Ok(Line::Row(number, ending)),
        }
    }
}
