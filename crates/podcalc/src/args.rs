//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use podcalc_core::view::Row;
use podcalc_core::{CgroupVersion, CpuWeight, Options, Release};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

/// Shows what Kubernetes will do with a manifest: requests, limits, QoS, cgroups and node fit.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 if the input was readable, even if a pod is refused or does not fit; 2 if it was not."
)]
pub struct Args {
    /// Files, or directories of .yaml, .yml and .json files. `-` or none reads standard input
    #[arg(value_name = "FILE|DIR")]
    pub paths: Vec<PathBuf>,

    #[arg(short, long, value_enum, default_value_t = Output::Table)]
    pub output: Output,

    /// The release, 1.30 to 1.37. Pin it in scripts [default: the nodes' kubelet version, else 1.36]
    #[arg(long, value_name = "RELEASE")]
    kubernetes: Option<Release>,

    /// The node's cgroup version
    #[arg(long, value_name = "v1|v2", default_value = "v2", value_parser = by_name::<CgroupVersion>)]
    cgroup: CgroupVersion,

    /// How the runtime turns shares into cpu.weight: linear before runc 1.3.2 and crun 1.23
    #[arg(long, value_name = "linear|quadratic", default_value = "quadratic", value_parser = by_name::<CpuWeight>)]
    cpu_weight: CpuWeight,

    /// A JSON file of what-if settings
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,

    /// Show this workload's four answers in place of the table of all
    #[arg(short, long, value_name = "NAME")]
    pub workload: Option<String>,

    /// Show the four answers of every workload, with all their working
    #[arg(long)]
    pub explain: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Output {
    Table,
    Json,
    Markdown,
    Csv,
}

/// Flags take the names that the JSON options take.
fn by_name<T: for<'a> Deserialize<'a>>(name: &str) -> Result<T, Error> {
    T::deserialize(name.into_deserializer())
}

impl Args {
    /// The workloads whose four answers are wanted.
    pub fn in_full(&self, rows: &[Row]) -> Result<Vec<usize>, String> {
        let is_wanted = |index: &usize| {
            self.workload.as_ref().map_or(self.explain || rows.len() == 1, |name| *name == rows[*index].name)
        };
        let in_full: Vec<usize> = (0..rows.len()).filter(is_wanted).collect();
        match self.workload.as_ref().filter(|_| in_full.is_empty()) {
            Some(name) => Err(format!("the input has no workload named {name:?}. Leave out --workload to list them")),
            None => Ok(in_full),
        }
    }

    pub fn options(&self) -> Result<Options, String> {
        let mut options = Options::default();
        options.kubernetes = self.kubernetes;
        options.cgroup = self.cgroup;
        options.cpu_weight = self.cpu_weight;
        if let Some(path) = &self.scenario {
            let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
            options.scenario = serde_json::from_str(&podcalc_core::decode(&bytes))
                .map_err(|error| format!("{}: {error}", path.display()))?;
        }
        Ok(options)
    }
}
