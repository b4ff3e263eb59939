//! The texts that go into one analysis.

use std::path::PathBuf;

use podcalc_core::Options;
use podcalc_core::facts::{Reader, Reading};

use crate::args::Settings;
use crate::files::{self, Input};
use crate::terminal;

#[derive(Default)]
pub struct Inputs {
    pub files: Vec<Input>,
    /// A message for each file that could not be read.
    pub unread_files: Vec<String>,
}

impl Inputs {
    /// Reports each file that cannot be read, and goes on with the others. It fails only if none can be read.
    pub fn read(paths: &[PathBuf], settings: &Settings) -> Result<Self, String> {
        let (files, mut unread_files) = files::read(paths, settings);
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

    /// Reads the paths of `--cluster`. `own_paths` are the call's other paths.
    pub fn read_cluster(settings: &Settings, own_paths: &[PathBuf]) -> Result<Self, String> {
        let paths = &settings.cluster;
        if paths.is_empty() {
            return Ok(Self::default());
        }
        if files::reads_standard_input(paths) && files::reads_standard_input(own_paths) {
            return Err(
                "--cluster and the manifests cannot both come from standard input. Use a file for one of them".into()
            );
        }
        Self::read(paths, settings)
    }

    pub fn unread_files_with(&self, cluster: &Self) -> Vec<String> {
        [cluster.unread_files.as_slice(), &self.unread_files].concat()
    }

    /// The cluster comes first, so that a manifest replaces its object of the same name. The controllers of `running`
    /// are taken to be live.
    pub fn parse(&self, reader: &mut Reader, cluster: &Self, running: &[Input], options: &Options) -> Reading {
        let files: Vec<_> = cluster.files.iter().chain(&self.files).chain(running).collect();
        let texts: Vec<_> = files.iter().map(|file| file.text()).collect();
        let sources: Vec<_> = files.iter().zip(&texts).map(|(file, text)| file.source(text)).collect();
        let (sources, running) = sources.split_at(sources.len() - running.len());
        reader.read(sources, running, options)
    }
}
