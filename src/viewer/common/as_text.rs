//! For `#[serde(with)]`: settings that are stored as the text that a user would type.

use crate::viewer::advice;
use serde::{Deserialize, Deserializer, Serializer, de};

#[derive(Deserialize)]
#[serde(untagged, expecting = "text or a whole number")]
enum Written {
    Text(String),
    Number(u64),
}

pub fn serialize<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

pub fn deserialize<'a, T: std::str::FromStr<Err = teem_core::error::Error>, D: Deserializer<'a>>(
    source: D,
) -> Result<T, D::Error> {
    let parsed = match Written::deserialize(source)? {
        Written::Text(text) => text.parse(),
        Written::Number(number) => number.to_string().parse(),
    };
    parsed.map_err(|error| de::Error::custom(advice::explain(&error)))
}
