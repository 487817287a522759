//! Rule strings: every spelling in, and Golly's out.

use super::families::AnyFamily;
use super::{Marks, Rule, names};
use crate::error::{Error, Result, quoted};
use std::fmt;
use std::str::FromStr;

/// As in Golly.
const TOO_LONG: usize = 2000;

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.family().fmt(f)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let too_long = || format!("is longer than {} characters, in Golly's spelling", TOO_LONG - 1);
        let parsed = if text.len() >= TOO_LONG {
            Err(too_long())
        } else {
            let spelling = names::spelling_of(text).unwrap_or(text);
            // Spaces can tell two names apart, and a name can stand before a word such as History.
            let has_a_name = Marks::split(spelling.trim()).is_some();
            let spelling = if has_a_name { spelling.trim().into() } else { spelling.replace(char::is_whitespace, "") };
            match kind_that_is_not_run(&spelling.to_lowercase()) {
                Some(kind) => Err(format!("is {kind}, which teem does not run")),
                None => AnyFamily::parse(&spelling).unwrap_or_else(|| Err(why_unknown(&spelling))),
            }
        };
        // Catagolue's masks are shorter than the lists that they print as.
        let parsed = parsed.and_then(|family| match &family {
            AnyFamily::Larger(rule) if rule.to_string().len() >= TOO_LONG => Err(too_long()),
            _ => Ok(family),
        });
        parsed.map(Self).map_err(|cause| Error::invalid(format!("rule {} {cause}", quoted(text.trim()))))
    }
}

/// `spelling` is in lower case.
fn kind_that_is_not_run(spelling: &str) -> Option<&'static str> {
    const TRIANGULAR_ENDINGS: [&str; 8] = ["l", "le", "lv", "lo", "lr", "li", "lb", "ht"];
    let is_counts = |text: &str| text.contains(['/', 's']) && text.chars().all(|c| "0123456789xyzbscg/".contains(c));
    if ["jvn29", "nobili32", "hutton32"].contains(&spelling) {
        Some("one of Golly's JvN rules")
    } else if spelling.strip_prefix("3d").is_some_and(|rest| rest.contains('/')) {
        Some("a three-dimensional rule")
    } else if TRIANGULAR_ENDINGS.iter().any(|ending| spelling.strip_suffix(ending).is_some_and(is_counts)) {
        Some("a triangular rule")
    } else {
        None
    }
}

fn why_unknown(spelling: &str) -> String {
    match names::nearest_to(spelling) {
        _ if spelling.contains(':') => "has the suffix of a grid, but only the rule is wanted here".into(),
        Some(name) => format!("is unknown, and no rule table has that name (did you mean {name}?)"),
        None => "is unknown, and no rule table has that name (rules read like B3/S23, B2-a/S12 or 345/2/4)".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";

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
            (&["Day &amp; Night", "day_and_night"], "B3678/S34678"),
            (&["3-4 Life"], "B34/S34"),
            (&["PedestrianLife"], "B38/S23"),
            (&["hexlife"], "B3o/S234-o6H"),
            (&["b2op/s2mo3omp4-oph"], "B2-m/S2-p34mH"),
            (&["B2o/S2m34/3H"], "2m34/2o/3H"),
            (&["w30", "W030"], "W30"),
            (&["r5,c2,m1,s34..58,b34..45,nm", "5,34,45,34,58", "r5b34t45s34t58", "Boscos Rule"], BOSCO),
            (&["g4r5b34t45s34t58"], "R5,C4,M1,S34..58,B34..45,NM"),
            (&["R2,C2,S7-9,6,B7,8,NM", "r2b0000c0s0001e0", "R2,C0,M1,S7-8,9-10,B7-8"], "R2,C0,S6-9,B7-8"),
            (&["g3r1b04s06z"], "R1,C3,S0,2-3,B3"),
            (&["R1,C1,S,B,N@a5h"], "R1,C0,S,B,N@A5H"),
            (&["R1,C3,S1,B2,NW111101111,012L"], "R1,C3,S1,B2,NW111101111L,012"),
            (&["B3/S23History", "lifehistory", "Conway's Life History"], "LifeHistory"),
            (&["Hex LifeSuper"], "B2o3m56/S2-p4oHSuper"),
            (&["StateInvestigator"], "LifeInvestigator"),
            (&["wireworld", "Wire World"], "WireWorld"),
        ] {
            for spelling in spellings {
                assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), canonical, "{spelling}");
            }
        }
    }

    #[test]
    fn the_samples_of_every_family_survive_printing() {
        for rule in Rule::one_of_each_family(&mut rand::SeedableRng::seed_from_u64(1)) {
            let again = match rule.file_text() {
                Some(text) => crate::rule::RuleFile::new(text, 1).into_table(&rule.to_string()).unwrap().into(),
                None => rule.to_string().parse::<Rule>().unwrap(),
            };
            assert_eq!(again, rule);
        }
    }

    #[test]
    fn bad_rules_name_their_cause() {
        for (spelling, cause) in [
            ("B39/S23", "9 neighbours"),
            ("B5/S2V", "a cell has 4"),
            ("B2z/S23", "2z"),
            ("B2c/S23V", "no letters"),
            ("B1o/S2H", "no letters"),
            ("B2a/S2H", "omp"),
            ("23/03/4", "B0"),
            ("23/3/257", "2 to 256"),
            ("23/3/4/5", "unknown"),
            ("B3/B2", "unknown"),
            ("", "B3/S23"),
            ("HighLfie", "did you mean HighLife?"),
            ("LifeHistroy", "did you mean LifeHistory?"),
            ("Banks-I", "rule table"),
            ("MAPabc", "base 64"),
            ("W111", "even number"),
            ("W256", "W254"),
            ("R501,C0,S1,B2", "1 to 500"),
            ("R51,C0,S1,B2,NG", "1 to 50"),
            ("R1,C0,S9,B2", "8 at most"),
            ("R1,C0,S3-2,B2", "backwards"),
            ("R1,C3,S1,B0", "B0"),
            ("R1,C257,S1,B2", "256"),
            ("R1,C0,S1", "no B"),
            ("R1,C0,S1,B2,NQ", "'Q'"),
            ("R2,C0,S1,B2,N@ff", "needs 6"),
            ("R1,C3,S1,B2,NW111101111,01", "each of 3 states"),
            ("345/2/4History", "two-state"),
            ("B0/S2Super", "highest count"),
            ("B4/S345L", "triangular"),
            ("B2/S13HT", "triangular"),
            ("3D4,5/5", "three-dimensional"),
            ("JvN29", "JvN"),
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
            "B2-?[omp]{0,2}/S3-?[omp]{0,2}4-?[omp]{0,2}H(History|Super)?",
            "R[2-9],C[0-5],(M[01],)?S[1-3](-[3-6])?(,[0-6]){0,2},B[1-3](-[3-6])?,N[MNC2BD+X*#HA3LG]",
            "MAP[A-Z][A-Za-z0-9+/]{5}([A-Za-z0-9+/]{16}([A-Za-z0-9+/]{64})?)?(/[3-9])?",
        ]) {
            let rule: Rule = spelling.parse()?;
            prop_assert_eq!(rule.to_string().parse::<Rule>()?, rule);
        }
    }
}
