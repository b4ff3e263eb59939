//! The table in `fields.txt`: which fields each mapping has, and where a field that is not one of them belongs.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use podcalc_yaml::closest;

use crate::model::gap::Bearing;

/// A name as plain as `type` is recognised only this many levels from its place.
const NEARBY: usize = 2;

static MAPPINGS: LazyLock<Vec<Mapping>> = LazyLock::new(|| parse(include_str!("fields.txt")));

#[derive(Default)]
pub struct Mapping {
    pub name: &'static str,
    is_closed: bool,
    keys: Vec<Key>,
    /// Each word that is no field, with the field that it stands for.
    synonyms: Vec<(&'static str, &'static str)>,
    /// Each name at any depth, and whether it is distinctive anywhere.
    inner_keys: OnceLock<HashMap<&'static str, bool>>,
}

pub struct Key {
    pub name: &'static str,
    /// `None` for a field that podcalc does not read.
    pub bearing: Option<Bearing>,
    pub is_distinctive: bool,
    is_unlikely_home: bool,
    is_list: bool,
    /// An index into the mappings.
    holds: usize,
}

/// A place where a field belongs.
pub struct Home {
    /// How many levels above the stray field the way to it starts.
    pub up: usize,
    /// The keys that lead down from there. The last is the field's own.
    pub down: Vec<&'static Key>,
    pub key: &'static Key,
}

impl Key {
    pub fn holds(&self) -> &'static Mapping {
        &MAPPINGS[self.holds]
    }

    pub fn in_path(&self) -> String {
        format!("{}{}", self.name, if self.is_list { "[]" } else { "" })
    }
}

impl Mapping {
    pub fn named(name: &str) -> Option<&'static Self> {
        MAPPINGS.iter().find(|mapping| mapping.name == name)
    }

    /// The mapping of a field that the table says no more about.
    pub fn other() -> &'static Self {
        &MAPPINGS[0]
    }

    /// Whether the table lists its fields, so that a key can be a misspelling of one.
    pub fn is_described(&self) -> bool {
        !matches!(self.name, "Other" | "Strings")
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub fn key_meant_by(&self, typed: &str) -> Option<&Key> {
        if let Some((_, meant)) = self.synonyms.iter().find(|(synonym, _)| *synonym == typed) {
            return self.key(meant);
        }
        let names: Vec<&str> = self.keys.iter().map(|key| key.name).collect();
        self.key(closest(typed, &names)?)
    }

    /// Whether a field at any depth has this name. It spares nearly every valid key the search for its home.
    pub fn has_inner_key(&'static self, name: &str, must_be_distinctive: bool) -> bool {
        let keys = self.inner_keys.get_or_init(|| {
            let mut keys = HashMap::default();
            self.add_inner_keys(&mut keys);
            keys
        });
        keys.get(name).is_some_and(|is_distinctive| *is_distinctive || !must_be_distinctive)
    }

    fn add_inner_keys(&'static self, keys: &mut HashMap<&'static str, bool>) {
        for key in &self.keys {
            *keys.entry(key.name).or_default() |= key.is_distinctive;
            key.holds().add_inner_keys(keys);
        }
    }

    fn add_homes(&'static self, search: &mut Search<'_>, up: usize, down: &mut Vec<&'static Key>) {
        for key in self.keys.iter().filter(|key| !key.is_unlikely_home) {
            let is_in_line = up == 0 || down.is_empty() || self.name == "Meta";
            let is_nearby = is_in_line && up + down.len() <= NEARBY;
            down.push(key);
            if (search.is_match)(key, is_nearby) {
                search.add(Home { up, down: down.clone(), key });
            }
            if !key.holds().is_closed && key.holds().is_described() {
                key.holds().add_homes(search, up, down);
            }
            down.pop();
        }
    }
}

struct Search<'a> {
    is_match: &'a dyn Fn(&Key, bool) -> bool,
    nearest: Vec<Home>,
}

impl Search<'_> {
    fn add(&mut self, home: Home) {
        // Of two places that are equally far, one below is likelier than one above.
        let distance = |home: &Home| (home.up + home.down.len(), home.up);
        match self.nearest.first().map(distance) {
            Some(best) if best < distance(&home) => {}
            Some(best) if best == distance(&home) => self.nearest.push(home),
            _ => self.nearest = vec![home],
        }
    }
}

/// The nearest places of the fields that match. `around` has the mappings around the stray field, innermost first.
///
/// `is_match` is also told whether the place is close enough for a name that is not distinctive.
pub fn nearest_homes(around: &[&'static Mapping], is_match: &dyn Fn(&Key, bool) -> bool) -> Vec<Home> {
    let mut search = Search { is_match, nearest: Vec::new() };
    for (up, mapping) in around.iter().enumerate().filter(|(_, mapping)| mapping.is_described()) {
        mapping.add_homes(&mut search, up, &mut Vec::new());
    }
    search.nearest
}

fn parse(table: &'static str) -> Vec<Mapping> {
    let mut mappings = Vec::new();
    for line in table.lines() {
        if let Some((name, rest)) = line.strip_prefix('[').and_then(|heading| heading.split_once(']')) {
            mappings.push(Mapping { name, is_closed: rest.trim() == "closed", ..Mapping::default() });
        }
    }
    let mut headings = 0;
    for line in table.lines().filter(|line| !line.starts_with('#')) {
        headings += usize::from(line.starts_with('['));
        let Some((bearing, words)) = line.split_once(' ').filter(|_| !line.starts_with('[')) else { continue };
        for word in words.split(' ') {
            if let Some(synonym) = word.split_once('>') {
                mappings[headings - 1].synonyms.push(synonym);
            } else {
                let key = parse_key(word, Bearing::named(bearing), &mappings);
                mappings[headings - 1].keys.push(key);
            }
        }
    }
    mappings
}

fn parse_key(word: &'static str, bearing: Option<Bearing>, mappings: &[Mapping]) -> Key {
    let (marked, holds) = word.split_once('=').unwrap_or((word, "Other"));
    let held = holds.strip_suffix("[]").unwrap_or(holds);
    Key {
        name: marked.trim_end_matches(['!', '~']),
        bearing,
        is_distinctive: marked.ends_with('!'),
        is_unlikely_home: marked.ends_with('~'),
        is_list: holds.ends_with("[]"),
        holds: mappings.iter().position(|mapping| mapping.name == held).unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use super::{Bearing, Mapping};

    #[test]
    fn the_table_names_only_bearings_and_mappings_that_exist() {
        for line in include_str!("fields.txt").lines().filter(|line| line.starts_with(char::is_alphabetic)) {
            let (bearing, words) = line.split_once(' ').unwrap();
            assert!(bearing == "other" || Bearing::named(bearing).is_some(), "{line}");
            for (_, holds) in words.split(' ').filter_map(|word| word.split_once('=')) {
                assert!(Mapping::named(holds.trim_end_matches("[]")).is_some(), "{holds}");
            }
        }
    }
}
