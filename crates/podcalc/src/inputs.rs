//! The texts that go into one analysis.

use std::path::PathBuf;

use podcalc_core::{Analysis, Analyzer, Options, Source};

use crate::files::{self, Input};
use crate::terminal;

pub struct Inputs {
    pub files: Vec<Input>,
    /// A message for each file that could not be read.
    pub unread_files: Vec<String>,
}

impl Inputs {
    /// Reports each file that cannot be read, and goes on with the others. It fails only if none can be read.
    pub fn read(paths: &[PathBuf]) -> Result<Self, String> {
        let (files, mut unread_files) = files::read(paths);
        // The caller prints this one.
        let fatal = if files.is_empty() { unread_files.pop() } else { None };
        for message in &unread_files {
            terminal::print_error(message);
        }
        match fatal {
            Some(message) => Err(message),
            None => Ok(Self { files, unread_files }),
        }
    }

    pub fn analyze(&self, options: &Options) -> Analysis {
        let sources: Vec<Source<'_>> = self.files.iter().map(Input::source).collect();
        Analyzer::default().analyze(&sources, options)
    }
}
