//! The rules that have names.

/// Rules that are known by name, as `(name, rule)`.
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
