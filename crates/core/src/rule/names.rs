//! The rules that have names.

/// The best known, as `(name, rule)`. No rule file takes one of these names unless it comes inside the pattern's.
pub const NAMED_RULES: [(&str, &str); 18] = [
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Seeds", "B2/S"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Day & Night", "B3678/S34678"),
    ("Life without Death", "B3/S012345678"),
    ("Replicator", "B1357/S1357"),
    ("Diamoeba", "B35678/S5678"),
    ("2x2", "B36/S125"),
    ("Morley", "B368/S245"),
    ("Anneal", "B4678/S35678"),
    ("Coral", "B3/S45678"),
    ("34 Life", "B34/S34"),
    ("tlife", "B3/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
];

const MORE_NAMES: &[(&str, &str)] = &[
    ("Conway's Life", "B3/S23"),
    ("DryLife", "B37/S23"),
    ("Pedestrian Life", "B38/S23"),
    ("EightLife", "B3/S238"),
    ("Pulsar Life", "B3/S238"),
    ("HoneyLife", "B38/S238"),
    ("LowDeath", "B368/S238"),
    ("DotLife", "B3/S023"),
    ("LowLife", "B3/S13"),
    ("Flock", "B3/S12"),
    ("Pseudo Life", "B357/S238"),
    ("Move", "B368/S245"),
    ("Long Life", "B345/S5"),
    ("Live Free or Die", "B2/S0"),
    ("Serviettes", "B234/S"),
    ("Persian Rug", "B234/S"),
    ("Gnarl", "B1/S1"),
    ("Fredkin", "B1357/S02468"),
    ("Flakes", "B3/S012345678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Amoeba", "B357/S1358"),
    ("Vote", "B5678/S45678"),
    ("Assimilation", "B345/S4567"),
    ("Coagulations", "B378/S235678"),
    ("Stains", "B3678/S235678"),
    ("Walled Cities", "B45678/S2345"),
    ("Land Rush", "B36/S234578"),
    ("Bugs", "B3567/S15678"),
    ("Majority", "B45678/S5678"),
    ("tHighLife", "B36/S2-i34q"),
    ("LeapLife", "B2n3/S23-q"),
    ("Salad", "B2i34c/S2-i3"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("Hexagonal Life", "B2/S34H"),
    ("HexLife", "B3o/S234-o6H"),
    ("Hex Life", "B2o3m56/S2-p4oH"),
    ("Frogs", "12/34/3"),
    ("Brain 6", "6/246/3"),
    ("Bombers", "345/24/25"),
    ("Fireworks", "2/13/21"),
    ("Bloomerang", "234/34678/24"),
    ("Caterpillars", "124567/378/4"),
    ("Lava", "12345/45678/8"),
    ("Sticks", "3456/2/6"),
    ("Spirals", "2/234/5"),
    ("Swirl", "23/34/8"),
    ("Transers", "345/26/5"),
    ("Worms", "3467/25/6"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
    ("Globe", "R8,C0,M1,S164..224,B74..252,NM"),
    ("ModernArt", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Factorio", "R3,C0,S2,B3,N+"),
    ("WireWorld", "WireWorld"),
];

fn all_names() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    NAMED_RULES.iter().chain(MORE_NAMES)
}

/// In lower case, and without the spaces and punctuation that people type in different ways.
fn squeezed(name: &str) -> String {
    let name = name.to_lowercase().replace("&amp;", "&").replace('&', "and");
    name.replace(|symbol: char| symbol.is_whitespace() || "'’-_".contains(symbol), "")
}

/// The rule string that a name stands for. Spaces count first, since HexLife is not Hex Life.
pub(super) fn spelling_of(name: &str) -> Option<&'static str> {
    let loose = squeezed(name);
    let exact = all_names().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    exact.or_else(|| all_names().find(|(known, _)| squeezed(known) == loose)).map(|(_, spelling)| *spelling)
}

/// Whether it is one of the lesser names, which a rule file of that name takes over.
pub fn yields_to_a_file(name: &str) -> bool {
    let loose = squeezed(name);
    MORE_NAMES.iter().any(|(known, _)| squeezed(known) == loose)
}

/// The name that may have been meant.
pub(super) fn nearest_to(name: &str) -> Option<&'static str> {
    const LEAST_LIKENESS: f64 = 0.55;
    let loose = squeezed(name);
    let names = all_names().map(|(known, _)| *known).chain(["LifeHistory", "LifeSuper", "LifeInvestigator"]);
    let likenesses = names.map(|known| (strsim::normalized_damerau_levenshtein(&squeezed(known), &loose), known));
    let (likeness, nearest) = likenesses.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (likeness >= LEAST_LIKENESS).then_some(nearest)
}

#[test]
fn every_name_gives_its_rule_in_the_canonical_spelling() {
    for (name, spelling) in all_names() {
        assert_eq!(name.parse::<super::Rule>().unwrap().to_string(), *spelling);
    }
}
