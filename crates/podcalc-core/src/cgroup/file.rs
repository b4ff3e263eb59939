//! A file in a cgroup, with its value and how that value was reached.

use std::borrow::Cow;

use podcalc_yaml::{Markup, ToMarkup, markup};

use crate::working::Working;

/// What cgroup v1 prints in `cpu.cfs_quota_us` for no quota.
const NO_QUOTA: i128 = -1;

#[derive(Debug)]
pub struct File {
    pub name: Cow<'static, str>,
    pub contents: Contents,
    /// Nothing in the input bears on this file, so a view may fold it away.
    pub is_minor: bool,
    pub working: Working,
}

#[derive(Clone, Copy, Debug)]
pub enum Contents {
    /// The value depends on something that was not pasted.
    Unknown,
    /// `cpu.weight` on cgroup v2, or `cpu.shares` on v1.
    CpuWeight(i128),
    /// `cpu.max` on cgroup v2.
    CpuMax { quota_micros: Option<i128>, period_micros: i128 },
    /// `cpu.cfs_quota_us` on cgroup v1.
    CfsQuota(Option<i128>),
    /// `cpu.cfs_period_us` on cgroup v1.
    CfsPeriod(i128),
    /// Bytes, a score, or a switch of 0 or 1.
    Number(i128),
    /// No limit, as cgroup v2 spells it.
    Max,
}

/// A cap on CPU time: the cgroup may run for the quota in each period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CfsBandwidth {
    pub quota_micros: i128,
    pub period_micros: i128,
}

impl CfsBandwidth {
    /// The CPU that the cap allows on average, rounded down.
    pub fn milli_cpu(self) -> i128 {
        self.quota_micros.saturating_mul(1000) / self.period_micros
    }
}

/// As in "throttled after 50 ms of CPU time in each 100 ms".
impl ToMarkup for CfsBandwidth {
    fn append_to(&self, sentence: &mut Markup) {
        let quota_ms = self.quota_micros as f64 / 1000.0;
        let period_ms = self.period_micros as f64 / 1000.0;
        sentence.push(markup![quota_ms, " ms of CPU time in each ", period_ms, " ms"]);
    }
}

impl File {
    pub(super) fn new(name: impl Into<Cow<'static, str>>, contents: Contents, working: Working) -> Self {
        Self { name: name.into(), contents, is_minor: false, working }
    }

    pub(super) fn needs_node(name: &'static str, mut working: Working) -> Self {
        working.means(|| "Depends on the node's size. Paste a Node to see it.".into());
        Self::new(name, Contents::Unknown, working)
    }

    pub(super) fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }

    /// The value as `cat` prints it. `None` when it depends on something that was not pasted.
    pub fn text(&self) -> Option<String> {
        let text = match self.contents {
            Contents::Unknown => return None,
            Contents::CpuWeight(number) | Contents::CfsPeriod(number) | Contents::Number(number) => number.to_string(),
            Contents::CpuMax { quota_micros: Some(quota), period_micros } => format!("{quota} {period_micros}"),
            Contents::CpuMax { quota_micros: None, period_micros } => format!("max {period_micros}"),
            Contents::CfsQuota(quota_micros) => quota_micros.unwrap_or(NO_QUOTA).to_string(),
            Contents::Max => "max".into(),
        };
        Some(text)
    }
}

/// The CPU cap in one cgroup's files, on either cgroup version. `None` if its CPU time is unlimited.
pub fn cpu_bandwidth(files: &[File]) -> Option<CfsBandwidth> {
    let mut quota = None;
    let mut period = None;
    for file in files {
        match file.contents {
            Contents::CpuMax { quota_micros, period_micros } => {
                quota = quota_micros;
                period = Some(period_micros);
            }
            Contents::CfsQuota(quota_micros) => quota = quota_micros,
            Contents::CfsPeriod(period_micros) => period = Some(period_micros),
            _ => {}
        }
    }
    Some(CfsBandwidth { quota_micros: quota?, period_micros: period? })
}

/// The weight in one cgroup's files: `cpu.weight` on v2, `cpu.shares` on v1. `None` if it is unknown.
pub fn cpu_weight(files: &[File]) -> Option<i128> {
    files.iter().find_map(|file| match file.contents {
        Contents::CpuWeight(weight) => Some(weight),
        _ => None,
    })
}
