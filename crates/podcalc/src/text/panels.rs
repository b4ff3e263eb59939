//! The views of the whole input.

use podcalc_view::compare::Comparison;
use podcalc_view::{CapacityView, Cluster, Footer, LoadView, Panel, Quotas};

use super::answers::lines;
use crate::row;
use crate::terminal::Screen;

pub fn write(screen: &mut Screen, panel: &Panel, with_working: bool) {
    match panel {
        Panel::Quota(view) => quotas(screen, view, with_working),
        Panel::Cluster(view) => cluster(screen, view),
        Panel::Capacity(view) => capacity(screen, view),
        Panel::Compare(view) => comparison(screen, view),
        Panel::Load(_, view) => load(screen, view),
    }
}

fn notes(screen: &mut Screen, footer: &Footer) {
    footer.caveats.iter().for_each(|caveat| screen.line(2, &format!("Note: {}", caveat.text)));
}

fn quotas(screen: &mut Screen, view: &Quotas, with_working: bool) {
    for quota in &view.quotas {
        screen.gap();
        screen.line(0, &format!("ResourceQuota {} {}: {}", quota.name.text, quota.about, quota.verdict));
        screen.table(
            2,
            quota.keys.iter().map(|key| {
                let bars = key.bars.iter().map(|bar| {
                    format!("{} {}{}", bar.label, bar.amount.text, if bar.is_over { " (over)" } else { "" })
                });
                [row![key.key, format!("hard {}", key.hard.text)], bars.collect()].concat()
            }),
        );
    }
    if !view.workloads.is_empty() {
        screen.gap();
        let rows = view.workloads.iter().map(|each| row![each.name.text, each.admitted, each.pace, each.bounds]);
        screen.table(2, [row!["WORKLOAD", "ADMITTED", "ROLLOUT"]].into_iter().chain(rows));
    }
    if with_working && !view.fitting.is_empty() {
        screen.gap();
        screen.line(0, "A quota that would fit:");
        view.fitting.lines().for_each(|line| screen.line(2, line));
    }
}

fn cluster(screen: &mut Screen, view: &Cluster) {
    screen.gap();
    screen.line(0, &view.headline);
    view.pending.iter().for_each(|(_, why)| screen.line(2, &why.text));
    view.remarks.iter().for_each(|remark| screen.line(2, remark));
    let bars = |node: &podcalc_view::ClusterNode| {
        node.bars.iter().map(|bar| format!("{} {}", bar.title, bar.caption)).collect()
    };
    screen.table(2, view.nodes.iter().map(|node| [row![node.name.text, node.about], bars(node)].concat()));
    if view.unlisted_nodes > 0 {
        screen.line(2, &format!("and {} more", view.unlisted_nodes));
    }
}

fn capacity(screen: &mut Screen, view: &CapacityView) {
    let Some(plan) = &view.plan else { return };
    screen.gap();
    screen.line(0, &plan.headline);
    lines(screen, 2, &view.remarks);
    let sizes = [plan].into_iter().chain(view.alternatives.iter().filter(|other| other.name != plan.name));
    let rows =
        sizes.map(|size| row![size.name, size.size, size.nodes, size.limited_by, format!("{}%", size.waste_percent)]);
    screen.table(2, [row!["TYPE", "SIZE", "NODES", "FULLEST", "WASTE"]].into_iter().chain(rows));
    notes(screen, &view.footer);
}

fn load(screen: &mut Screen, view: &LoadView) {
    for section in &view.sections {
        screen.gap();
        screen.line(0, &format!("{}: {}", section.title, section.lead.text));
        let indented = |bar: &podcalc_view::Bar| "  ".repeat(bar.depth.into()) + &bar.label.text.to_string();
        screen.table(2, section.bars.iter().map(|bar| row![indented(bar), bar.caption]));
        screen.table(2, section.table.iter().cloned());
        section.notes.iter().for_each(|note| screen.line(2, &note.text));
    }
    notes(screen, &view.footer);
}

pub fn comparison(screen: &mut Screen, comparison: &Comparison) {
    screen.line(0, &comparison.headline());
    for object in &comparison.objects {
        screen.gap();
        screen.line(0, &format!("{} {} ({})", object.kind, object.name, object.change));
        let shown = |value: &Option<String>| value.clone().unwrap_or_else(|| "none".into());
        screen.table(
            2,
            object.fields.iter().map(|change| row![change.field, shown(&change.before), "→", shown(&change.after)]),
        );
    }
}
