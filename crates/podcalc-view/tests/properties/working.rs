//! The working that is shown adds up to the figure beside it.

use podcalc_view::{Figure, SegmentKind, WaterfallKind};
use serde_json::json;

use crate::{analysis, fixes, for_seeds, pick, styles};

/// In thousandths.
fn amount(figure: &Figure) -> i128 {
    let number = figure.exact.split(' ').next().unwrap().replace(',', "");
    let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
    format!("{whole}{fraction:0<3}").parse().unwrap()
}

#[test]
fn bars_and_waterfalls_add_up() {
    let mut checked = [0, 0];
    for_seeds(300, |rng| {
        let mut objects = fixes::manifests(rng);
        let spec = &mut objects.last_mut().unwrap()["spec"]["template"]["spec"];
        if rng.bool() {
            let sidecar = json!({"name": "side", "image": "a", "restartPolicy": "Always", "resources": {"requests": {"cpu": "30m", "memory": "3Mi"}}});
            let mut inits = spec["initContainers"].as_array().cloned().unwrap_or_default();
            inits.insert(rng.usize(..=inits.len()), sidecar);
            spec["initContainers"] = inits.into();
        }
        if rng.bool() {
            spec["runtimeClassName"] = json!("kata");
        }
        objects.extend([
            json!({"kind": "RuntimeClass", "metadata": {"name": "kata"}, "handler": "kata", "overhead": {"podFixed": {"cpu": "250m", "memory": "120Mi"}}}),
            json!({"kind": "KubeletConfiguration", "kubeReserved": {"cpu": format!("{}m", rng.u8(..)), "memory": "1Gi"},
                "evictionHard": {"memory.available": pick(rng, &["100Mi", "3%"])}}),
            json!({"kind": "Node", "metadata": {"name": "n"}, "status": {"capacity": {"cpu": 16, "memory": format!("{}Gi", rng.u8(20..)), "pods": 110}}}),
        ]);
        let explanation =
            podcalc_view::explain(&analysis(&styles::write(rng, &objects)), Default::default(), None).unwrap();

        for resource in explanation.breakdown.resources.iter().filter(|each| !each.request.exact.is_empty()) {
            for bar in resource.timeline.iter().filter(|bar| !bar.total.exact.is_empty()) {
                let parts = bar.segments.iter().filter(|segment| !segment.amount.exact.is_empty());
                let (overhead, own): (Vec<_>, Vec<_>) =
                    parts.partition(|segment| segment.kind == SegmentKind::Overhead);
                let [overhead, own] =
                    [overhead, own].map(|parts| parts.iter().map(|part| amount(&part.amount)).sum::<i128>());
                assert_eq!(own + overhead, amount(&bar.total), "{bar:?}");
                assert!(own + overhead <= amount(&resource.request), "{resource:?}");
                assert!(!bar.is_peak || own + overhead == amount(&resource.request), "{resource:?}");
                checked[0] += usize::from(bar.is_peak);
            }
        }
        for waterfall in explanation.fit.detail.unwrap().waterfalls {
            let mut left = amount(&waterfall.rows[0].amount);
            for row in &waterfall.rows[1..] {
                match row.kind {
                    WaterfallKind::Level | WaterfallKind::Left => {
                        assert_eq!(amount(&row.amount), left, "{waterfall:?}")
                    }
                    WaterfallKind::Short => assert_eq!(amount(&row.amount), -left, "{waterfall:?}"),
                    _ => left -= amount(&row.amount),
                }
                checked[1] += 1;
            }
        }
    });
    assert!(checked.iter().all(|count| *count > 300), "{checked:?}");
}
