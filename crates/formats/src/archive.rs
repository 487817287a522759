//! Zip archives that hold one pattern, and perhaps the rule files that it needs. Nothing is unpacked to the disk.

use super::shelf::{Found, Shelf};
use super::source::Allowance;
use crate::{Choices, Pattern, text};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use teem_core::error::{Error, Fault, Result, quoted};

pub(super) const SIGNATURE: &str = "PK\x03\x04";

/// Golly takes files with these endings for scripts and documents.
const OTHER_ENDINGS: [&str; 9] = ["lua", "py", "pl", "htm", "html", "txt", "doc", "md", "pdf"];

/// These are patterns only where there is nothing else.
const PICTURE_ENDINGS: [&str; 5] = ["png", "gif", "jpg", "jpeg", "txt"];

const MOST_FILES: usize = 10_000;

pub(super) fn read(bytes: Vec<u8>, origin: &Path, choices: Choices<'_>, allowance: &Allowance) -> Result<Pattern> {
    let refused = |cause: String| Fault::from(cause).at(origin.display());
    let damaged = |cause: zip::result::ZipError| refused(format!("is a zip archive that cannot be read ({cause})"));
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MOST_FILES {
        return Err(refused(format!("is a zip archive of over {MOST_FILES} files: unpack it, and open one")));
    }
    let is_hidden = |name: &str| name.split('/').any(|part| part == "__MACOSX" || part.starts_with('.'));
    let names: Vec<_> =
        archive.file_names().filter(|name| !name.ends_with('/') && !is_hidden(name)).map(String::from).collect();
    let (rules, others): (Vec<_>, Vec<_>) = names.iter().partition(|name| Shelf::holds_such_files(&ending_of(name)));
    let name = lone_pattern(&others).map_err(refused)?;

    let mut bytes_left = allowance.text_bytes();
    let mut unpack = |name: &str| {
        let inner = PathBuf::from(format!("{}/{name}", origin.display()));
        let mut bytes = Vec::new();
        let file = archive.by_name(name).map_err(damaged)?;
        file.take(bytes_left + 1).read_to_end(&mut bytes).map_err(|cause| Error::file("read", &inner, cause))?;
        bytes_left = bytes_left
            .checked_sub(bytes.len() as u64)
            .ok_or_else(|| allowance.expands_too_far("zip").at(origin.display()))?;
        Ok::<_, Error>((bytes, inner))
    };
    let mut shelf = choices.shelf.clone();
    for name in rules {
        let (bytes, inner) = unpack(name)?;
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        shelf.carry(&stem, Found::read(&bytes[..], &inner, &ending_of(name))?);
    }
    let (bytes, inner) = unpack(name)?;
    Pattern::read_from(&mut &bytes[..], &inner, Choices { shelf: &shelf, ..choices }, Some(allowance))
}

fn ending_of(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// As in Golly, one at the top of the archive wins over any in its folders.
fn lone_pattern<'a>(names: &[&'a String]) -> Result<&'a str, String> {
    const MOST_LISTED: usize = 5;
    let has_ending = |name: &str, endings: &[&str]| endings.contains(&&*ending_of(name));
    let files = names.iter().map(|name| name.as_str()).filter(|name| !name.to_ascii_lowercase().contains("readme"));
    let usual = files.clone().filter(|name| !has_ending(name, &OTHER_ENDINGS) && !has_ending(name, &PICTURE_ENDINGS));
    let well_known = Vec::from_iter(text::endings().chain(["gz", "teem"]));
    let is_well_known = |name: &&str| has_ending(name, &well_known);
    let choices: [Vec<_>; 4] = [
        usual.clone().filter(is_well_known).filter(|name| !name.contains('/')).collect(),
        usual.clone().filter(is_well_known).collect(),
        usual.collect(),
        files.filter(|name| has_ending(name, &PICTURE_ENDINGS)).collect(),
    ];
    match choices.iter().find(|patterns| !patterns.is_empty()).map_or(&[][..], Vec::as_slice) {
        [] => Err("is a zip archive with no pattern in it, and teem runs no script".into()),
        [only] => Ok(only),
        several => {
            let listed: Vec<_> = several.iter().take(MOST_LISTED).map(|name| quoted(name)).collect();
            let more = if several.len() > MOST_LISTED { " and more" } else { "" };
            Err(format!(
                "is a zip archive of {} patterns, {}{more}: unpack it, and open one",
                several.len(),
                listed.join(", ")
            ))
        }
    }
}
