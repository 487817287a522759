//! Ranges of rules, and files that list rules.

use std::io::Read;
use std::path::Path;
use teem_core::board::GridRule;
use teem_core::error::{Error, Result, quoted};
use teem_core::rule::Counts;
use teem_formats::Shelf;

/// Several times all the Life-like rules.
const MOST_RULES: usize = 1 << 20;
const MOST_BYTES: u64 = 64 << 20;

/// One rule, or all those from `LEAST..MOST`.
pub(crate) fn rules_as_typed(shelf: &Shelf, text: &str) -> Result<Vec<GridRule>> {
    // Larger than Life, and paths, have two dots of their own.
    shelf.rule_as_typed(text).map(|rule| vec![rule]).or_else(|error| {
        let Some((least, most)) = text.split_once("..") else { return Err(error) };
        let least = shelf.rule_as_typed(least).map_err(|_| error)?;
        let most = shelf.rule_as_typed(most)?;
        between(&least, &most).map_err(|cause| Error::invalid(format!("the range {} {cause}", quoted(text))))
    })
}

/// The rules that have all the counts of one, and only counts of another.
fn between(least: &GridRule, most: &GridRule) -> Result<Vec<GridRule>, &'static str> {
    let (fewest, all) = least.rule.counts().zip(most.rule.counts()).ok_or("needs a Life-like rule at each end")?;
    if least.rule.with_counts(all).ok().as_ref() != Some(&most.rule) {
        return Err("has ends with different numbers of states, or marks");
    } else if fewest.birth & !all.birth != 0 || fewest.survival & !all.survival != 0 {
        return Err("needs every count of its first rule in its last");
    } else if least.grid.zip(most.grid).is_some_and(|(one, other)| one != other) {
        return Err("has ends with different suffixes");
    }
    let sets = |fewest: u16, all: u16| (fewest..=all).filter(move |set| set & fewest == fewest && set & all == *set);
    let counts = itertools::iproduct!(sets(fewest.birth, all.birth), sets(fewest.survival, all.survival));
    let rule = |(birth, survival)| {
        let rule = least.rule.with_counts(Counts { birth, survival }).map_err(|_| "holds a rule that cannot be run")?;
        Ok(GridRule { rule, grid: least.grid.or(most.grid) })
    };
    counts.map(rule).collect()
}

/// A rule or a range on each line. `#` begins a comment.
pub(crate) fn rules_listed_in(shelf: &Shelf, path: &Path) -> Result<Vec<GridRule>> {
    let failed = |cause| Error::file("read", path, cause);
    let refusal = |cause: &str| Error::pattern(format!("{} {cause}", path.display()));
    let file = std::fs::File::open(path).map_err(failed)?;
    let mut bytes = Vec::new();
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    if decoded.take(MOST_BYTES).read_to_end(&mut bytes).map_err(failed)? as u64 == MOST_BYTES {
        return Err(refusal("is too large for a list of rules: the limit is 64 MiB"));
    }
    let shelf = &shelf.beside(path);
    let mut rules = Vec::new();
    for (index, line) in String::from_utf8_lossy(&bytes).replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        // A spreadsheet quotes a rule that has commas, and joined files have byte order marks within them.
        let is_padding = |symbol: char| symbol.is_whitespace() || "\"\u{feff}".contains(symbol);
        // Larger than Life has a neighbourhood named #.
        let comment = line.match_indices('#').find(|&(place, _)| !line[..place].to_ascii_uppercase().ends_with(",N"));
        let text = line[..comment.map_or(line.len(), |(place, _)| place)].trim_matches(is_padding);
        if !text.is_empty() {
            rules
                .extend(rules_as_typed(shelf, text).map_err(|error| refusal(&format!("line {}: {error}", index + 1)))?);
        }
        if rules.len() > MOST_RULES {
            return Err(refusal("lists over 1,048,576 rules"));
        }
    }
    if rules.is_empty() { Err(refusal("lists no rule")) } else { Ok(rules) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Result<Vec<String>> {
        Ok(rules_as_typed(&Shelf::default(), text)?.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn a_range_has_every_rule_between_its_ends() {
        assert_eq!(names("B3/S23..B38/S238").unwrap(), ["B3/S23", "B3/S238", "B38/S23", "B38/S238"]);
        assert_eq!(names("Life..HighLife:T8,9").unwrap(), ["B3/S23:T8,9", "B36/S23:T8,9"]);
        assert_eq!(names("/2/3..1/2/3").unwrap(), ["/2/3", "1/2/3"]);
        assert_eq!(names("R5,C0,M1,S34..58,B34..45,NM").unwrap().len(), 1);
    }

    #[test]
    fn a_bad_range_names_its_cause() {
        for (text, cause) in [
            ("B38/S23..B3/S23", "every count"),
            ("B3/S23..B2-a/S12", "Life-like"),
            ("B2/S../2/3", "states"),
            ("Life:T8,8..Life:T9,9", "suffixes"),
            ("Life..B9/S", "B9"),
        ] {
            assert!(names(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
