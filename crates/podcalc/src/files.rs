//! Reads the files, directories and standard input that the call names.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use podcalc_core::Source;

use crate::args::Settings;
use crate::directory::{Directory, canonical, is_for_another_program};
use crate::package::{self, Package};
use crate::terminal;

const MAX_BYTES: u64 = 1 << 30;
const STANDARD_INPUT: &str = "-";

pub struct Input {
    /// The path in the call that led to it: its own, its directory's, or `-`.
    pub argument: PathBuf,
    /// `None` for standard input.
    name: Option<String>,
    bytes: Vec<u8>,
}

impl Input {
    pub fn argument_name(&self) -> String {
        if self.name.is_none() { "standard input".into() } else { self.argument.display().to_string() }
    }

    /// It borrows the bytes if they are UTF-8, so that a dump of a cluster is not held twice.
    pub fn text(&self) -> Cow<'_, str> {
        podcalc_core::decode(&self.bytes)
    }

    pub fn source<'a>(&'a self, text: &'a str) -> Source<'a> {
        match &self.name {
            Some(name) => Source::named(name, text),
            None => Source::new(text),
        }
    }
}

/// No paths at all means standard input.
pub fn reads_standard_input(paths: &[PathBuf]) -> bool {
    paths.is_empty() || paths.iter().any(|path| path == Path::new(STANDARD_INPUT))
}

/// What could be read, and a message for each path that could not. No paths at all means standard input.
pub fn read(paths: &[PathBuf], settings: &Settings) -> (Vec<Input>, Vec<String>) {
    let mut reader = Reader::default();
    for path in paths {
        if path.is_dir() {
            reader.add_directory(path, settings);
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
    /// What was found through a directory, so that a kustomization does not add it again.
    seen: BTreeSet<PathBuf>,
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

    fn add_directory(&mut self, path: &Path, settings: &Settings) {
        let directory = Directory::list(path);
        let before = (self.inputs.len(), self.failures.len());
        self.failures.extend(directory.failures);
        for link in directory.links {
            let link = link.display();
            terminal::print_error(&format!("{link}: this symbolic link was not followed. Name it to read its files"));
        }
        for file in directory.files {
            self.seen.insert(canonical(&file));
            let inputs = self.inputs.len();
            self.add_file(&file, path);
            if self.inputs.get(inputs).is_some_and(|input| is_for_another_program(&file, &input.text())) {
                self.inputs.pop();
            }
        }
        self.add_packages(directory.packages, path, settings);
        if before == (self.inputs.len(), self.failures.len()) {
            let path = path.display();
            self.failures.push(format!("{path}: this directory has no .yaml, .yml or .json file for Kubernetes"));
        }
    }

    fn add_packages(&mut self, packages: Vec<Package>, argument: &Path, settings: &Settings) {
        let (packages, ambiguity) = package::outermost(packages);
        let may_render = settings.render && ambiguity.is_none();
        let namespace = settings.namespace.as_deref();
        for package in packages {
            if may_render {
                match package.render(namespace) {
                    Ok(bytes) => {
                        let name = Some(format!("{} (rendered)", package.directory.display()));
                        self.inputs.push(Input { argument: argument.into(), name, bytes });
                        continue;
                    }
                    Err(message) => self.failures.push(message),
                }
            } else if !settings.render && package.is_chart() {
                self.failures.push(package.how_to_render(namespace));
            } else if !settings.render {
                terminal::print_error(&package.how_to_render(namespace));
                for manifest in package.manifests(&mut self.seen) {
                    self.add_file(&manifest, argument);
                }
            }
            // From this file the analysis learns that objects are missing, so that none of its verdicts is green.
            self.add_file(&package.file, argument);
        }
        self.failures.extend(ambiguity.filter(|_| settings.render));
    }

    fn add_file(&mut self, path: &Path, argument: &Path) {
        let is_standard_input = path == Path::new(STANDARD_INPUT);
        let bytes = if is_standard_input { read_to_limit(io::stdin(), 0) } else { read_file(path) };
        match bytes {
            Ok(bytes) => self.inputs.push(Input {
                argument: argument.into(),
                name: if is_standard_input { None } else { Some(path.display().to_string()) },
                bytes,
            }),
            Err(error) => self.failures.push(format!("{}: {error}", path.display())),
        }
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let length = path.metadata()?.len();
    if length > MAX_BYTES {
        return Err(too_large());
    }
    read_to_limit(File::open(path)?, length as usize)
}

/// A pipe does not say how long it is.
fn read_to_limit(source: impl Read, expected_length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_length);
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> io::Error {
    io::Error::other("it is larger than 1 GiB")
}
