//! `cpu.weight` and `cpu.max`, or their cgroup v1 forms, with their working.

use podcalc_yaml::{Markup, code, markup};

use super::cpu::{self, CpuShares, MIN_QUOTA_MICROS};
use super::limits::{CfsQuota, CpuMax};
use super::{Contents, File, Host};
use crate::node::Setting;
use crate::options::CpuWeight;
use crate::working::Working;

/// The first releases that convert shares on a curve.
const QUADRATIC_RUNTIMES: &str = "runc 1.3.2 and crun 1.23";

/// Who writes a cgroup's files.
#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    Kubelet,
    /// The OCI runtime, which writes a container's.
    Runtime,
}

pub fn weight_name(host: &Host<'_>) -> &'static str {
    if host.is_v2() { "cpu.weight" } else { "cpu.shares" }
}

/// `cpu.weight` or `cpu.shares`. `working` already says where the request comes from.
pub fn weight(host: &Host<'_>, writer: Writer, cpu: CpuShares, mut working: Working) -> File {
    working.step([], || shares_step(cpu));
    let value = if !host.is_v2() {
        working.means(|| markup![shares_meaning(cpu), "."]);
        cpu.shares
    } else if writer == Writer::Kubelet {
        kubelet_weight(cpu, &mut working)
    } else {
        runtime_weight(host.options.cpu_weight, cpu, &mut working)
    };
    File::new(weight_name(host), Contents::CpuWeight(value), working)
}

fn kubelet_weight(cpu: CpuShares, working: &mut Working) -> i128 {
    let weight = cpu::get_cpu_weight(cpu.shares);
    working.step([], || {
        markup!["The kubelet always converts shares to a weight with a linear formula: ", linear_sum(cpu, weight)]
    });
    working.means(|| markup![shares_meaning(cpu), " → ", weight, "."]);
    weight
}

/// The meaning also gives the other conversion's weight, because the input does not say which runtime a node has.
fn runtime_weight(conversion: CpuWeight, cpu: CpuShares, working: &mut Working) -> i128 {
    let linear = cpu::get_cpu_weight(cpu.shares);
    let quadratic = cpu::convert_cpu_shares_to_cgroup_v2_value(cpu.shares);
    let is_quadratic = conversion == CpuWeight::Quadratic;
    let weight = if is_quadratic { quadratic } else { linear };
    working.step([], || {
        if is_quadratic {
            markup![
                "Since ",
                QUADRATIC_RUNTIMES,
                ", shares are converted to a weight with a quadratic formula: ",
                quadratic_sum(cpu, weight)
            ]
        } else {
            markup![
                "Before ",
                QUADRATIC_RUNTIMES,
                ", shares are converted to a weight with a linear formula: ",
                linear_sum(cpu, weight)
            ]
        }
    });
    working.means(|| {
        let meaning = markup![shares_meaning(cpu), " → ", weight];
        if linear == quadratic {
            markup![meaning, "."]
        } else if is_quadratic {
            markup![meaning, ", or ", linear, " before runc 1.3.2."]
        } else {
            markup![meaning, ", or ", quadratic, " since runc 1.3.2."]
        }
    });
    weight
}

fn shares_step(CpuShares { milli_cpu, shares }: CpuShares) -> Markup {
    if milli_cpu == 0 {
        return "That gives the minimum of 2 shares.".into();
    }
    let unbounded = cpu::unbounded_shares(milli_cpu);
    let sum = markup![milli_cpu, "m × 1024 ÷ 1000 = ", unbounded, " shares, rounded down"];
    if shares == unbounded { markup![sum, "."] } else { markup![sum, ". The nearest allowed value is ", shares, "."] }
}

fn shares_meaning(cpu: CpuShares) -> Markup {
    markup!["Its share of CPU when the node is busy: ", cpu.milli_cpu, "m → ", cpu.shares, " shares"]
}

fn linear_sum(cpu: CpuShares, weight: i128) -> Markup {
    markup!["1 + (", cpu.shares, " − 2) × 9999 ÷ 262142 = ", weight, "."]
}

fn quadratic_sum(cpu: CpuShares, weight: i128) -> Markup {
    markup!["⌈10^((L² + 125L) ÷ 612 − 7 ÷ 34)⌉ = ", weight, ", where L = log₂ ", cpu.shares, "."]
}

/// `cpu.max`, or the two files of cgroup v1. `working` already says where the limit comes from.
pub fn bandwidth(host: &Host<'_>, cpu_max: CpuMax, mut working: Working) -> Vec<File> {
    let period = cpu_max.period_micros;
    if let Some(quota) = cpu_max.quota {
        add_quota_steps(quota, period, &mut working);
    }
    working.means(|| match cpu_max.bandwidth() {
        Some(bandwidth) => markup!["Throttled after ", bandwidth, "."],
        None => "This cgroup has no CPU limit.".into(),
    });

    let quota_micros = cpu_max.quota.map(|quota| quota.micros);
    if host.is_v2() {
        return vec![File::new("cpu.max", Contents::CpuMax { quota_micros, period_micros: period.value }, working)];
    }
    vec![File::new("cpu.cfs_quota_us", Contents::CfsQuota(quota_micros), working), v1_period(host, period)]
}

fn add_quota_steps(quota: CfsQuota, period: Setting<i128>, working: &mut Working) {
    let unbounded = cpu::unbounded_quota(quota.milli_cpu, period.value);
    working.step(period.span, || {
        markup![quota.milli_cpu, "m × ", period.value, " µs ÷ 1000 = ", unbounded, " µs in each period."]
    });
    if quota.requested_micros != unbounded {
        working.step([], || markup!["That is raised to the kernel's minimum of ", MIN_QUOTA_MICROS, " µs."]);
    }
    if quota.micros != quota.requested_micros {
        working.step([], || markup!["systemd rounds that up to a whole percent of a CPU: ", quota.micros, " µs."]);
    }
}

fn v1_period(host: &Host<'_>, period: Setting<i128>) -> File {
    let mut working = host.working();
    working.step(period.span, || {
        markup!["This is the kubelet's ", code("cpuCFSQuotaPeriod"), ", which is 100ms by default."]
    });
    working.means(|| markup!["The CPU quota is refilled every ", period.value as f64 / 1000.0, " ms."]);
    File::new("cpu.cfs_period_us", Contents::CfsPeriod(period.value), working).minor()
}

pub fn cfs_quota_disabled_step() -> Markup {
    markup![code("cpuCFSQuota: false"), " switches CPU limits off."]
}
