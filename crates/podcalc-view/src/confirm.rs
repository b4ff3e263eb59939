//! Commands that show each answer on a real cluster.

use podcalc_core::stages::admission::{ClassKind, Pod};
use podcalc_core::stages::model::WorkloadKind;
use podcalc_core::stages::simulate::right_size::has_known_containers;

/// A name as one word of a POSIX shell, which no command will take for a flag.
fn word(text: &str) -> String {
    let text: String = text.trim_start_matches('-').chars().filter(|c| !c.is_control()).collect();
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._/".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn target(pod: &Pod) -> String {
    let meta = &pod.workload.meta;
    let name =
        if pod.workload.kind == WorkloadKind::Pod && !meta.name.is_empty() { word(&meta.name) } else { "POD".into() };
    meta.namespace.iter().fold(name, |name, namespace| format!("{name} -n {}", word(namespace)))
}

pub fn class(kind: ClassKind, name: &str) -> String {
    format!("kubectl get {} {} -o yaml", kind.as_str().to_lowercase(), word(name))
}

pub fn breakdown(pod: &Pod) -> String {
    if let Some(node) = &pod.spec.node_name {
        return fit(Some(&node.value));
    }
    // A Pending pod has no node, and then `-r` keeps the second command from running.
    format!("kubectl get pod {} -o jsonpath='{{.spec.nodeName}}' | xargs -r kubectl describe node", target(pod))
}

pub fn qos(pod: &Pod) -> String {
    format!("kubectl get pod {} -o jsonpath='{{.status.qosClass}}'", target(pod))
}

pub fn cgroups(pod: &Pod, is_v2: bool) -> String {
    let files = match is_v2 {
        true => ["cpu.weight", "cpu.max", "memory.max"],
        false => ["cpu/cpu.shares", "cpu/cpu.cfs_quota_us", "memory/memory.limit_in_bytes"],
    };
    let app = pod.spec.apps().next().filter(|_| has_known_containers(pod));
    let container = app.map_or_else(String::new, |app| format!(" -c {}", word(&app.name)));
    let paths = files.map(|file| format!("/sys/fs/cgroup/{file}")).join(" ");
    format!("kubectl exec {}{container} -- cat {paths} /proc/1/oom_score_adj", target(pod))
}

pub const TOP: &str = "kubectl top pod --containers";

pub fn cpu_stat(pod: Option<&Pod>, is_v2: bool) -> String {
    format!(
        "kubectl exec {} -- cat /sys/fs/cgroup/{}cpu.stat",
        pod.map_or("POD".into(), target),
        if is_v2 { "" } else { "cpu/" }
    )
}

pub fn last_state(pod: Option<&Pod>) -> String {
    format!(
        "kubectl get pod {} -o jsonpath='{{.status.containerStatuses[*].lastState}}'",
        pod.map_or("POD".into(), target)
    )
}

pub fn events(pod: &Pod) -> String {
    format!("kubectl describe pod {}", target(pod))
}

pub fn fit(node: Option<&str>) -> String {
    node.map_or_else(|| "kubectl get nodes -o yaml".into(), |name| format!("kubectl describe node {}", word(name)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_one_word() {
        assert_eq!(super::word("web-0"), "web-0");
        assert_eq!(super::word("a'; $(b)\n"), r"'a'\''; $(b)'");
    }
}
