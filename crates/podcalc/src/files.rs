//! Reads the files, directories and standard input that the call names.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use podcalc_core::Source;
use walkdir::{DirEntry, WalkDir};

const MAX_BYTES: u64 = 1 << 30;
const STANDARD_INPUT: &str = "-";
const MANIFEST_EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

pub struct Input {
    /// The path in the call that led to it: its own, its directory's, or `-`.
    pub argument: PathBuf,
    /// `None` for standard input.
    name: Option<String>,
    pub text: String,
}

impl Input {
    pub fn argument_name(&self) -> String {
        if self.name.is_none() { "standard input".into() } else { self.argument.display().to_string() }
    }

    pub fn source(&self) -> Source<'_> {
        match &self.name {
            Some(name) => Source::named(name, &self.text),
            None => Source::new(&self.text),
        }
    }
}

/// No paths at all means standard input.
pub fn reads_standard_input(paths: &[PathBuf]) -> bool {
    paths.is_empty() || paths.iter().any(|path| path == Path::new(STANDARD_INPUT))
}

/// What could be read, and a message for each path that could not. No paths at all means standard input.
pub fn read(paths: &[PathBuf]) -> (Vec<Input>, Vec<String>) {
    let mut reader = Reader::default();
    for path in paths {
        if path.is_dir() {
            reader.add_directory(path);
        } else {
            reader.add_file(path, path);
        }
    }
    if paths.is_empty() {
        reader.add_standard_input();
    }
    (reader.inputs, reader.failures)
}

#[derive(Default)]
struct Reader {
    inputs: Vec<Input>,
    failures: Vec<String>,
}

impl Reader {
    /// Waiting for a terminal would look like a hang.
    fn add_standard_input(&mut self) {
        if io::stdin().is_terminal() {
            self.failures.push("give a file name, or pipe YAML to standard input. See `podcalc --help`".into());
            return;
        }
        let path = Path::new(STANDARD_INPUT);
        self.add_file(path, path);
    }

    fn add_directory(&mut self, directory: &Path) {
        let mut is_empty = true;
        for entry in WalkDir::new(directory).sort_by_file_name().into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if is_manifest(entry.path()) => self.add_file(entry.path(), directory),
                Ok(_) => continue,
                Err(error) => self.failures.push(error.to_string()),
            }
            is_empty = false;
        }
        if is_empty {
            self.failures.push(format!("{}: this directory has no .yaml, .yml or .json file", directory.display()));
        }
    }

    fn add_file(&mut self, path: &Path, argument: &Path) {
        let is_standard_input = path == Path::new(STANDARD_INPUT);
        let bytes = if is_standard_input { read_to_limit(io::stdin()) } else { read_file(path) };
        match bytes {
            Ok(bytes) => self.inputs.push(Input {
                argument: argument.into(),
                name: if is_standard_input { None } else { Some(path.display().to_string()) },
                text: podcalc_core::decode(&bytes).into_owned(),
            }),
            Err(error) => self.failures.push(format!("{}: {error}", path.display())),
        }
    }
}

/// The directory that the call names is read even if it is hidden.
fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
}

fn is_manifest(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    MANIFEST_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if path.metadata()?.len() > MAX_BYTES {
        return Err(too_large());
    }
    read_to_limit(File::open(path)?)
}

/// A pipe does not say how long it is.
fn read_to_limit(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> io::Error {
    io::Error::other("it is larger than 1 GiB")
}
