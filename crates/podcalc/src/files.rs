//! Reads the files, directories and standard input that the call names.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use podcalc_core::Source;
use walkdir::WalkDir;

const MAX_BYTES: u64 = 1 << 30;

pub struct Input {
    /// The path in the call that led to it: its own, its directory's, or `-`.
    pub argument: PathBuf,
    name: Option<String>,
    pub text: String,
}

impl Input {
    pub fn argument_name(&self) -> String {
        if self.name.is_none() { "standard input".into() } else { self.argument.display().to_string() }
    }

    pub fn source(&self) -> Source<'_> {
        self.name.as_ref().map_or(Source::new(&self.text), |name| Source::named(name, &self.text))
    }
}

/// What could be read, and a message for each path that could not.
pub fn read(paths: &[PathBuf]) -> (Vec<Input>, Vec<String>) {
    if paths.is_empty() && io::stdin().is_terminal() {
        return (Vec::new(), vec!["name a file, or pipe a manifest in. `podcalc --help` says more".into()]);
    }
    let standard_input = [PathBuf::from("-")];
    let (mut inputs, mut failures) = (Vec::new(), Vec::new());
    for path in if paths.is_empty() { &standard_input } else { paths } {
        for file in expand(path) {
            match file.and_then(|file| read_one(&file, path).map_err(|error| format!("{}: {error}", file.display()))) {
                Ok(input) => inputs.push(input),
                Err(failure) => failures.push(failure),
            }
        }
    }
    (inputs, failures)
}

fn expand(path: &Path) -> Vec<Result<PathBuf, String>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let is_manifest = |path: &PathBuf| {
        path.is_file()
            && path.extension().is_some_and(|extension| {
                ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            })
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible);
    let paths = entries.map(|entry| entry.map(walkdir::DirEntry::into_path).map_err(|error| error.to_string()));
    let found: Vec<_> = paths.filter(|path| path.as_ref().map_or(true, is_manifest)).collect();
    if found.is_empty() {
        vec![Err(format!("{}: it holds no .yaml, .yml or .json file", path.display()))]
    } else {
        found
    }
}

fn read_one(path: &Path, argument: &Path) -> io::Result<Input> {
    let is_standard_input = path == Path::new("-");
    let too_large = || io::Error::other("it is larger than 1 GiB");
    if !is_standard_input && path.metadata()?.len() > MAX_BYTES {
        return Err(too_large());
    }
    let reader: Box<dyn Read> = if is_standard_input { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    // A pipe does not say how long it is.
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    let text = Cow::into_owned(podcalc_core::decode(&bytes));
    Ok(Input { argument: argument.into(), name: (!is_standard_input).then(|| path.display().to_string()), text })
}
