//! The bill: what it pays for, by pool, by namespace and by workload.

use podcalc_core::facts::Verdict;
use podcalc_core::facts::cost::{Bill, Cents, GIB_PER_CPU, Parts, PoolCost};
use podcalc_core::stages::model::{Detail, INSTANCE_TYPE_LABEL};
use podcalc_core::stages::node::instances;
use podcalc_yaml::{Markup, code, count, listed, markup, quoted};

use super::words::{about_usd, price_basis, usd};
use crate::bar::{percent, share_of_count};
use crate::{Bar, Context, Paint, Section, Tone};

const MOST_ROWS: usize = 15;

/// In the order of [`Parts::all`].
const PARTS: [(&str, Paint); 5] = [
    ("Workloads", Paint::Active),
    ("DaemonSets", Paint::Waiting),
    ("Pods not listed", Paint::Waiting),
    ("Reserved", Paint::Plain),
    ("Idle", Paint::Plain),
];

pub(super) fn sections(context: Context<'_>, bill: &Bill) -> Vec<Section> {
    if !bill.is_priced() {
        return vec![Section::new("Cost", without_prices(context, bill))];
    }
    let mut sections = vec![total(context, bill)];
    if bill.namespaces.len() > 1 {
        sections.push(by_namespace(bill));
    }
    if !bill.workloads.is_empty() {
        sections.push(by_workload(context, bill));
    }
    sections
}

fn without_prices(context: Context<'_>, bill: &Bill) -> Markup {
    if instances::is_missed() {
        return "podcalc could not download its list of prices. Check your connection, and reload the page.".into();
    }
    if context.admission.policies.platform.is_some_and(|platform| platform.makes_nodes) {
        return "Autopilot and Fargate charge for each pod, not for nodes. podcalc does not have those prices.".into();
    }
    if bill.unpriced.is_empty() {
        return "To see what your workloads cost a month, choose an instance type or paste your nodes.".into();
    }
    markup!["podcalc has no price for ", unpriced_nodes(context, bill), ". ", how_to_price()]
}

fn unpriced_nodes(context: Context<'_>, bill: &Bill) -> Markup {
    listed(bill.unpriced.iter().map(|node| quoted(context.nodes[*node].name())))
}

fn how_to_price() -> Markup {
    markup![
        "It prices a node by its label ",
        code(INSTANCE_TYPE_LABEL),
        ". For a type that is not in its list, put the price of an hour under ",
        code("spec.prices"),
        " in a Cluster document."
    ]
}

fn total(context: Context<'_>, bill: &Bill) -> Section {
    let kind = match (bill.is_of_plan, bill.unpriced.is_empty()) {
        (true, _) => "new node",
        (false, true) => "node",
        (false, false) => "priced node",
    };
    let (nodes, verb) =
        if bill.priced_nodes == 1 { (kind.into(), "costs") } else { (count(bill.priced_nodes, kind), "cost") };
    let lead = format!("The {nodes} {verb} {} a month, at {}.", about_usd(bill.total), price_basis(bill));
    let mut section = Section::new("Cost", lead);
    if !bill.unpriced.is_empty() {
        section.tone = Tone::Caution;
        section.lead.text.push(format!(" That leaves out {} without a price.", count(bill.unpriced.len(), "node")));
        section.note(markup!["podcalc has no price for ", unpriced_nodes(context, bill), ". ", how_to_price()]);
    }
    let mut before = 0.0;
    for (title, paint, amount) in shown_parts(bill, &bill.parts) {
        let share = share_of_count(amount.0.into(), bill.total.0.into());
        let caption = format!("{} ({})", usd(amount), percent(share));
        section.bars.push(Bar {
            label: title.into(),
            parts: vec![(Paint::Free, before), (paint, share)],
            caption,
            ..Bar::default()
        });
        before += share;
    }
    if bill.pools.len() > 1 {
        tabulate_pools(&mut section, bill);
    }
    note_limits(context, bill, &mut section);
    section
}

/// Without the parts that no node has.
fn shown_parts(bill: &Bill, parts: &Parts<Cents>) -> Vec<(&'static str, Paint, Cents)> {
    let mut shown = Vec::new();
    for (((title, paint), amount), overall) in PARTS.into_iter().zip(parts.all()).zip(bill.parts.all()) {
        if overall.0 > 0 {
            shown.push((title, paint, amount));
        }
    }
    shown
}

fn tabulate_pools(section: &mut Section, bill: &Bill) {
    let mut heading = vec!["Pool", "Nodes"];
    heading.extend(shown_parts(bill, &bill.parts).iter().map(|(title, ..)| title));
    heading.push("A month");
    section.tabulate(&heading, &mut bill.pools.iter().map(|pool| pool_row(bill, pool)));
}

fn pool_row(bill: &Bill, pool: &PoolCost) -> Vec<String> {
    let mut row = vec![pool_name(pool), pool.nodes.to_string()];
    row.extend(shown_parts(bill, &pool.parts).iter().map(|(.., amount)| usd(*amount)));
    row.push(usd(pool.total));
    row
}

/// Such as `general (m5.large, 2 spot, your price)`.
fn pool_name(pool: &PoolCost) -> String {
    let mut about: Vec<String> = pool.instance.iter().map(ToString::to_string).collect();
    if pool.spot_nodes > 0 {
        about.push(format!("{} spot", pool.spot_nodes));
    }
    if pool.is_own_price {
        about.push("your price".into());
    }
    match &pool.pool {
        Some(name) => format!("{name} ({})", about.join(", ")),
        None => about.join(", "),
    }
}

fn note_limits(context: Context<'_>, bill: &Bill, section: &mut Section) {
    section.notes.extend(context.doubt(Verdict::Room, "What the workloads pay and what is idle are not certain."));
    let at_list_price = || bill.pools.iter().filter(|pool| !pool.is_own_price);
    let spot_nodes: usize = at_list_price().map(|pool| pool.spot_nodes).sum();
    if spot_nodes > 0 {
        let nodes = count(spot_nodes, "spot node");
        section.note(format!("The total counts {nodes} at the on-demand price. Spot nodes usually cost much less."));
    }
    if at_list_price().any(|pool| pool.has_windows) {
        section.note("Windows nodes are counted at the price for Linux. Their licence makes them cost more.");
    }
    if bill.workloads.iter().any(|line| context.pods()[line.workload].workload.meta.detail == Detail::Totals) {
        section.note(markup![
            code("kubectl describe node"),
            " does not say which pods belong to DaemonSets, so those count as workloads here. To set them apart, also paste ",
            code("kubectl get daemonsets -A -o yaml"),
            "."
        ]);
    }
    if bill.pending.0 > 0 {
        let amount = about_usd(bill.pending);
        section.note(format!("Pods without a node are not counted. Their requests would cost {amount} a month."));
    }
    section.note("Reserved is what the nodes keep for the system and the kubelet. Idle is room that no pod requests.");
    section.note(split(bill));
}

fn split(bill: &Bill) -> String {
    let [cpu, gib, gpu] = bill.rates.per_unit();
    let rule = format!(
        "Each pod pays for what it requests. A node's price is split so that one CPU costs as much as {GIB_PER_CPU} GiB \
        of memory"
    );
    let rates = format!("Here a CPU costs {} a month and a GiB {}", usd(cpu), usd(gib));
    if gpu.0 == 0 {
        return format!("{rule}. {rates}.");
    }
    format!(
        "{rule}, and its GPUs take what it costs beyond an ordinary node of its size. {rates}, and a GPU {}.",
        usd(gpu)
    )
}

fn by_namespace(bill: &Bill) -> Section {
    let (name, cost) = &bill.namespaces[0];
    let mut section =
        Section::new("Cost by namespace", markup![quoted(name), " costs most: ", usd(*cost), " a month."]);
    let mut rows = bill.namespaces.iter().map(|(name, cost)| (name.clone(), *cost));
    tabulate_shares(&mut section, bill, "Namespace", &mut rows);
    section
}

fn by_workload(context: Context<'_>, bill: &Bill) -> Section {
    let dearest = &bill.workloads[0];
    let workload = &context.pods()[dearest.workload].workload;
    let verb = if bill.workloads.len() == 1 { " costs " } else { " costs most: " };
    let lead = markup![
        quoted(&context.inventory.unambiguous_name(workload)),
        verb,
        usd(dearest.cost),
        " a month for ",
        count(dearest.pods, "pod"),
        "."
    ];
    let mut section = Section::new("Cost by workload", "");
    section.lead = context.phrase([workload.meta.span], lead);
    if bill.workloads.len() > 1 {
        let mut rows = bill.workloads.iter().map(|line| (context.qualified_name(line.workload), line.cost));
        tabulate_shares(&mut section, bill, "Workload", &mut rows);
    }
    section
}

/// The dearest rows, and then all the rest of the bill, so that the table adds up to the total.
fn tabulate_shares(
    section: &mut Section,
    bill: &Bill,
    title: &str,
    rows: &mut dyn ExactSizeIterator<Item = (String, Cents)>,
) {
    let others = rows.len().saturating_sub(MOST_ROWS);
    let mut lines: Vec<_> = rows.take(MOST_ROWS).collect();
    if others > 0 {
        let shown: i64 = lines.iter().map(|(_, cost)| cost.0).sum();
        lines.push((format!("{others} more"), Cents(bill.parts.workloads.0 - shown)));
    }
    for ((title, _), amount) in PARTS.into_iter().zip(bill.parts.all()).skip(1) {
        if amount.0 > 0 {
            lines.push((title.into(), amount));
        }
    }
    section.table.push(vec![title.into(), "A month".into(), "Share".into()]);
    for (name, cost) in lines {
        section.table.push(vec![name, usd(cost), percent(share_of_count(cost.0.into(), bill.total.0.into()))]);
    }
}
