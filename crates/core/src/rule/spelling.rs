//! Rule strings: every spelling in, and Golly's out.

use super::families::AnyFamily;
use super::{NAMED_RULES, Rule};
use crate::error::{Error, Result, quoted};
use std::fmt;
use std::str::FromStr;

const LONGEST_SPELLING: usize = 1000;

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.family().fmt(f)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let spelling = squeezed(text);
        if let Some((_, rule)) = NAMED_RULES.iter().find(|(name, _)| squeezed(name).eq_ignore_ascii_case(&spelling)) {
            return rule.parse();
        }
        let parsed = if spelling.len() > LONGEST_SPELLING {
            Err(format!("is longer than {LONGEST_SPELLING} characters"))
        } else {
            AnyFamily::parse(&spelling).unwrap_or_else(|| Err(why_unknown(&spelling.to_lowercase()).into()))
        };
        parsed.map(Self).map_err(|cause| Error::invalid(format!("rule {} {cause}", quoted(text.trim()))))
    }
}

/// Without the spaces and apostrophes that people type in different ways.
fn squeezed(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || "'’".contains(c), "").replace('&', "and")
}

fn why_unknown(spelling: &str) -> &'static str {
    let number_after = |letter| spelling.strip_prefix(letter).is_some_and(|rest| rest.starts_with(char::is_numeric));
    if spelling.contains(',') && (number_after('r') || spelling.starts_with(char::is_numeric)) {
        "is a Larger than Life rule, which teem does not run"
    } else if spelling.contains(':') {
        "has the suffix of a grid, but only the rule is wanted here"
    } else if number_after('w') {
        "is a one-dimensional rule, which teem does not run"
    } else {
        "is unknown, or a rule table, which teem does not run: it takes rules such as B3/S23, B2-a/S12 and 345/2/4"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn spellings_give_the_canonical_rule() {
        for (spellings, canonical) in [
            (&["b3s23", "S23/B3", "23/3", "B3_S23", "B3/23", "3/S23", "life", "B3aceijknqry/S2-3"][..], "B3/S23"),
            (&[" B63 / S322 ", "highlife"], "B36/S23"),
            (&["B2", "/2"], "B2/S"),
            (&["DayAndNight"], "B3678/S34678"),
            (&["B2/S345/4", "B2/S345/C4", "g4b2s345", "B2/S345/G4", "StarWars"], "345/2/4"),
            (&["BriansBrain", "Brian’s Brain", "B2/S/3"], "/2/3"),
            (&["b2s3v"], "B2/S3V"),
            (&["B2/S34/C5H"], "34/2/5H"),
            (&["B2nkiec/S12"], "B2-a/S12"),
            (&["B2a2c/S4-qrtwyz"], "B2ac/S4aceijkn"),
            (&["mapARYXfw==", "MAPARYXfw"], "MAPARYXfw"),
            (&["MAPA/YX/w==/12"], "MAPA/YX/w/12"),
        ] {
            for spelling in spellings {
                assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), canonical, "{spelling}");
            }
        }
    }

    #[test]
    fn the_samples_of_every_family_survive_printing() {
        for rule in Rule::one_of_each_family(&mut rand::SeedableRng::seed_from_u64(1)) {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }

    #[test]
    fn bad_rules_name_their_cause() {
        for (spelling, cause) in [
            ("B39/S23", "9 neighbours"),
            ("B5/S2V", "a cell has 4"),
            ("B2z/S23", "2z"),
            ("B2o/S2m34H", "all eight"),
            ("23/03/4", "B0"),
            ("23/3/257", "2 to 256"),
            ("23/3/4/5", "unknown"),
            ("B3/B2", "unknown"),
            ("", "B3/S23"),
            ("WireWorld", "WireWorld"),
            ("Banks-I", "rule table"),
            ("MAPabc", "base 64"),
            ("W110", "one-dimensional"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("5,34,45,34,58", "Larger than Life"),
        ] {
            let message = spelling.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    const CONDITION: &str =
        "(1[ce]?)?(2-?[aceikn]{0,4})?(3-?[aceijknqry]{0,7})?(4-?[aceijknqrtwyz]{0,9})?(5-?[aceijknqry]{0,7})?6?7?8?";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_rule_survives_printing(spelling in prop_oneof![
            (CONDITION, CONDITION).prop_map(|(birth, survival)| format!("B{birth}/S{survival}")),
            (CONDITION, CONDITION, 2..=256).prop_map(|(birth, survival, states)| format!("{survival}/{birth}/{states}")),
            "B[0-8]{0,5}S[0-8]{0,5}", "B[0-4]{0,3}/S[0-4]{0,3}V", "[0-6]{0,4}/[1-6]{0,4}(/[3-9])?H",
            "MAP[A-Z][A-Za-z0-9+/]{5}([A-Za-z0-9+/]{16}([A-Za-z0-9+/]{64})?)?(/[3-9])?",
        ]) {
            let rule: Rule = spelling.parse()?;
            prop_assert_eq!(rule.to_string().parse::<Rule>()?, rule);
        }
    }
}
