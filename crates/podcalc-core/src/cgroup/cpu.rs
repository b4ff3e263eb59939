//! Millicores to shares, weights and quotas.

use podcalc_yaml::{code, markup};

use super::{Contents, File, Host, Writer};
use crate::model::CgroupDriver;
use crate::node::DEFAULT_PERIOD_MICROS;
use crate::options::CpuWeight;
use crate::quantity::{CPU, Quantity, say};
use crate::working::Working;

const MIN_SHARES: i128 = 2;
const MAX_SHARES: i128 = 262_144;
const MIN_QUOTA_MICROS: i128 = 1000;

fn linear(shares: i128) -> i128 {
    1 + (shares - MIN_SHARES) * 9999 / (MAX_SHARES - MIN_SHARES)
}

/// `ConvertCPUSharesToCgroupV2Value` of opencontainers/cgroups.
fn quadratic(shares: i128) -> i128 {
    match shares {
        ..=MIN_SHARES => 1,
        MAX_SHARES.. => 10_000,
        // The curve passes exactly through this point, where one bit of error in `powf` would show.
        1024 => 100,
        _ => {
            let log = (shares as f64).log2();
            10_f64.powf((log * log + 125.0 * log) / 612.0 - 7.0 / 34.0).ceil() as i128
        }
    }
}

pub fn weight_name(host: &Host<'_>) -> &'static str {
    if host.is_v2() { "cpu.weight" } else { "cpu.shares" }
}

/// `cpu.weight` or `cpu.shares`. The working so far says where the amount comes from.
pub fn weight(host: &Host<'_>, writer: Writer, cpu: Quantity, mut working: Working) -> File {
    let unbounded = cpu.milli().saturating_mul(1024) / 1000;
    let shares = unbounded.clamp(MIN_SHARES, MAX_SHARES);
    working.step([], || {
        let sum = format!("{}m × 1024 ÷ 1000 = {unbounded} shares, rounded down", cpu.milli());
        match shares {
            _ if cpu.is_zero() => "That gives the minimum of 2 shares.".into(),
            _ if shares == unbounded => markup![sum, "."],
            _ => markup![sum, ", and held at ", shares, "."],
        }
    });
    let chain = || format!("Its share of a busy CPU: {}m → {shares} shares", cpu.milli());
    if !host.is_v2() {
        working.means(|| markup![chain(), "."]);
        return File::new(weight_name(host), Contents::CpuWeight(shares), working);
    }

    const NEW: &str = "runc 1.3.2, crun 1.23";
    let is_quadratic = writer == Writer::Runtime && host.options.cpu_weight == CpuWeight::Quadratic;
    let (linear, quadratic) = (linear(shares), quadratic(shares));
    working.step([], || match writer {
        _ if is_quadratic => markup![
            "From ",
            NEW,
            ", the runtime converts on a curve: ⌈10^((L² + 125L) ÷ 612 − 7 ÷ 34)⌉ = ",
            quadratic,
            ", where L = log₂ ",
            shares,
            "."
        ],
        Writer::Runtime => markup![
            "Before ",
            NEW,
            ", the runtime converts on a line: 1 + (",
            shares,
            " − 2) × 9999 ÷ 262142 = ",
            linear,
            "."
        ],
        Writer::Kubelet => markup![
            "The kubelet converts on a line, whatever the runtime: 1 + (",
            shares,
            " − 2) × 9999 ÷ 262142 = ",
            linear,
            "."
        ],
    });
    working.means(|| match writer {
        Writer::Runtime if linear != quadratic && is_quadratic => {
            markup![chain(), " → ", quadratic, ", or ", linear, " before runc 1.3.2."]
        }
        Writer::Runtime if linear != quadratic => {
            markup![chain(), " → ", linear, ", or ", quadratic, " from runc 1.3.2."]
        }
        _ => markup![chain(), " → ", linear, "."],
    });
    File::new(weight_name(host), Contents::CpuWeight(if is_quadratic { quadratic } else { linear }), working)
}

/// `cpu.max`, or the two files of v1. A cgroup that is given no period keeps the kernel's.
pub fn bandwidth(
    host: &Host<'_>,
    writer: Writer,
    limit: Option<Quantity>,
    sets_period: bool,
    mut working: Working,
) -> Vec<File> {
    let (period, period_span) = if sets_period { host.kubelet.cfs_period() } else { (DEFAULT_PERIOD_MICROS, None) };
    let quota = limit.map(|limit| {
        let exact = limit.milli().saturating_mul(period) / 1000;
        working.step(period_span, || {
            markup![limit.milli(), "m × ", period, " µs ÷ 1000 = ", exact, " µs in each period."]
        });
        let mut quota = exact.max(MIN_QUOTA_MICROS);
        if quota != exact {
            working.step([], || markup!["The kernel accepts no less than ", MIN_QUOTA_MICROS, " µs."]);
        }
        // An older runtime writes its own figure over systemd's.
        let keeps_systemds = writer == Writer::Kubelet || host.options.cpu_weight == CpuWeight::Quadratic;
        if host.kubelet.driver() == CgroupDriver::Systemd && keeps_systemds {
            let percent = ((quota.saturating_mul(1_000_000) / period) as u128).div_ceil(10_000) as i128;
            let rounded = percent.saturating_mul(period) / 100;
            if rounded > quota {
                working.step([], || markup!["systemd rounds up to a whole percent of a CPU: ", rounded, " µs."]);
                quota = rounded;
            }
        }
        quota
    });
    let milliseconds = |micros: i128| micros as f64 / 1000.0;
    working.means(|| match quota {
        Some(quota) => {
            markup!["Throttled after ", milliseconds(quota), " ms of CPU time in each ", milliseconds(period), " ms."]
        }
        None => "No CPU cap at this level.".into(),
    });

    if host.is_v2() {
        let value = Contents::CpuMax { quota_micros: quota, period_micros: period };
        return vec![File::new("cpu.max", value, working)];
    }
    let mut of_period = host.working();
    of_period.step(period_span, || {
        markup!["The kubelet's ", code("cpuCFSQuotaPeriod"), ", which is 100ms unless it is set."]
    });
    of_period.means(|| markup!["The quota starts afresh every ", milliseconds(period), " ms."]);
    vec![
        File::new("cpu.cfs_quota_us", Contents::CfsQuota(quota), working),
        File::new("cpu.cfs_period_us", Contents::CfsPeriod(period), of_period).minor(),
    ]
}

pub fn amount(cpu: Quantity) -> String {
    if cpu.is_whole() { crate::quantity::exact(CPU, cpu) } else { say(CPU, cpu) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_conversions_give_the_published_weights() {
        let shares = [10, 102, 256, 512, 1024, 2048, 4096, 16384, MAX_SHARES];
        assert_eq!(shares.map(linear), [1, 4, 10, 20, 39, 79, 157, 625, 10_000]);
        assert_eq!(shares.map(quadratic), [4, 17, 35, 59, 100, 174, 303, 942, 10_000]);
        assert_eq!([1023, 1025].map(quadratic), [100, 101]);
    }
}
