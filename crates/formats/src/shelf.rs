//! Finding the rule that a name stands for, which may take a rule file.

use super::lines::Lines;
use super::source::{self, Allowance};
use etcetera::BaseStrategy;
use std::io::Read;
use std::path::{Path, PathBuf};
use teem_core::board::{Grid, GridRule};
use teem_core::error::{Error, Fault, Result};
use teem_core::platform::files::{is_file, open_to_read};
use teem_core::rule::{Flaw, Marks, Rule, RuleFile, yields_to_a_file};

/// Each ending of a rule file, with the line that its text leaves out.
const ENDINGS: [(&str, &str); 3] = [("rule", ""), ("table", "@TABLE\n"), ("tree", "@TREE\n")];

/// Where packages put Golly's own rules.
const GOLLYS_FOLDERS: [&str; 3] =
    ["/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"];

/// The places to look in, in order.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// Those that came inside the pattern's file, with their names.
    carried: Vec<(String, Found)>,
    /// The pattern's folder, and those that the user has named.
    folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct Found {
    pub file: RuleFile,
    /// For messages.
    pub origin: String,
}

impl Found {
    /// `ending` is that of the file's name.
    pub fn read(bytes: impl Read, origin: &Path, ending: &str) -> Result<Self> {
        let (_, text) = source::decode(bytes).map_err(|cause| Error::file("read", origin, cause))?;
        let title = ENDINGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(ending)).map_or("", |known| known.1);
        let text = Lines::new(text, origin, Allowance::new(None)).rule_text(title.into())?;
        Ok(Self { file: RuleFile::new(&text, u64::from(title.is_empty())), origin: origin.display().to_string() })
    }

    fn open(path: &Path) -> Result<Self> {
        let file = open_to_read(path).map_err(|cause| Error::file("read", path, cause))?;
        Self::read(file, path, &path.extension().unwrap_or_default().to_string_lossy())
    }

    pub fn into_rule(self, name: &str) -> Result<Rule> {
        let located =
            |Flaw { line, cause }| Fault::from(cause).at(format_args!("{}, line {}:", self.origin, line.max(1)));
        self.file.clone().into_table(name).map(Rule::from).map_err(located)
    }
}

impl Shelf {
    /// It also has the user's own folder, and those of an installed Golly.
    pub fn with_folders(folders: Vec<PathBuf>) -> Self {
        Self { carried: Vec::new(), folders }
    }

    /// Where the user keeps rule files for good.
    pub fn own_folder() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.data_dir().join("teem").join("rules"))
    }

    /// The same, with the folder of a file first.
    #[must_use]
    pub fn beside(&self, file: &Path) -> Self {
        let folders = file.parent().map(PathBuf::from).into_iter().chain(self.folders.iter().cloned()).collect();
        Self { carried: self.carried.clone(), folders }
    }

    /// The same, with a rule's table first, if it has one.
    #[must_use]
    pub fn with_table_of(mut self, rule: &Rule) -> Self {
        if let Some((name, text)) = rule.table().and_then(|table| Some((&table.name, table.text.as_ref()?))) {
            self.carry(name, Found { file: RuleFile::new(text, 1), origin: name.clone() });
        }
        self
    }

    pub(super) fn carry(&mut self, name: &str, found: Found) {
        self.carried.insert(0, (name.into(), found));
    }

    /// Whether a file has one of the endings of rule files.
    pub fn holds_such_files(ending: &str) -> bool {
        ENDINGS.iter().any(|(known, _)| known.eq_ignore_ascii_case(ending))
    }

    /// What the user has typed: a rule, a name or the path of a rule file, and then any grid.
    pub fn rule_as_typed(&self, text: &str) -> Result<GridRule> {
        let is_path = |text: &str| {
            // A table from a forum is often saved as a .txt file.
            let path = Path::new(text.trim());
            let has_a_table = || is_file(path) && Found::open(path).is_ok_and(|found| found.file.has_transitions());
            path.extension().is_some_and(|end| Self::holds_such_files(&end.to_string_lossy()) || has_a_table())
        };
        // A path can have colons of its own.
        let (name, suffix) = text.rsplit_once(':').filter(|_| !is_path(text)).unwrap_or((text, ""));
        let grid = Grid::from_suffix(suffix)?;
        let rule = if is_path(name) { self.rule_in(Path::new(name.trim())) } else { self.rule_named(name) };
        Ok(GridRule { rule: rule?, grid })
    }

    /// It takes the name of its file.
    pub fn rule_in(&self, path: &Path) -> Result<Rule> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut shelf = self.beside(path);
        shelf.carry(&name, Found::open(path)?);
        shelf.rule_named(&name)
    }

    /// Whether no file in a folder can change what a name stands for.
    pub(super) fn is_settled(name: &str) -> bool {
        !yields_to_a_file(name) && (name.parse::<Rule>().is_ok() || marked_and_flashing(name).is_some())
    }

    /// `name` may be a rule string. It never leads out of the folders.
    pub fn rule_named(&self, name: &str) -> Result<Rule> {
        let name = name.trim();
        let built_in = name.parse::<Rule>();
        let mut folders = Vec::new();
        if built_in.is_err() || yields_to_a_file(name) {
            folders.extend(self.folders.iter().cloned());
        }
        // What is built in means the same on every machine.
        if built_in.is_err() {
            folders.extend(standing_folders());
        }
        // A file with no transitions only restyles a later one.
        let mut styles = Vec::new();
        for found in self.files_named(name, &folders) {
            let mut found = found?;
            if !found.file.has_transitions() {
                styles.push(found);
                continue;
            }
            styles.iter().rev().for_each(|style| found.file.borrow_looks(&style.file, true));
            if let Some((family, _)) = name.rsplit_once('-')
                && let Some(shared) = self.files_named(&format!("{family}-shared"), &folders).next()
            {
                found.file.borrow_looks(&shared?.file, false);
            }
            return found.into_rule(name);
        }
        built_in.or_else(|unknown| styles.pop().ok_or(unknown)?.into_rule(name))
    }

    fn files_named<'a>(&'a self, name: &str, folders: &'a [PathBuf]) -> impl Iterator<Item = Result<Found>> + use<'a> {
        let stem = name.replace(['/', '\\', ':'], "_");
        let names = [name.to_owned(), stem.clone()];
        let carried =
            self.carried.iter().filter(move |(own, _)| names.contains(own)).map(|(_, found)| Ok(found.clone()));
        let paths = folders.iter().flat_map(move |folder| ENDINGS.map(|(end, _)| folder.join(format!("{stem}.{end}"))));
        carried.chain(paths.filter(|path| is_file(path)).map(|path| Found::open(&path)))
    }
}

/// The user's own, then those that Golly keeps for the user, and then Golly's own.
fn standing_folders() -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(Shelf::own_folder());
    if let Ok(places) = etcetera::choose_base_strategy() {
        folders.extend([places.data_dir().join("golly/Rules"), places.data_dir().join("Golly/Rules")]);
        folders
            .extend([".golly/Rules", "Library/Application Support/Golly/Rules"].map(|own| places.home_dir().join(own)));
    }
    folders.extend(GOLLYS_FOLDERS.map(PathBuf::from));
    folders
}

/// The two parts of a name such as B0/S2History.
pub(super) fn marked_and_flashing(name: &str) -> Option<(Rule, Marks)> {
    let (base, marks) = Marks::split(name).filter(|(_, marks)| marks.go_by_parity())?;
    Some((base.parse().ok().filter(Rule::alternates)?, marks))
}
