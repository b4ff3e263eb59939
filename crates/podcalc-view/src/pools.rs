//! The node pools: how many nodes each needs, for the goal that the input asks for and for the others.

use podcalc_core::facts::{ClusterUsage, KeptOut, PoolRow};
use podcalc_core::stages::model::{PoolKind, Survive};
use podcalc_core::stages::node::ARCH_LABEL;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::pools::{Goal, Loss, PoolPlan, Sizing, Untaken};
use podcalc_yaml::{Markup, code, count, listed, markup, quoted};

use crate::cost::{about_usd, rounded_usd};
use crate::left_out_pods::{kept_out, pods_of};
use crate::{Context, Phrase, Section, Tone};

const MOST_EXPLAINED: usize = 10;
const MOST_ROWS: usize = 40;

/// One goal, with the nodes that it takes.
struct Column<'a> {
    title: &'static str,
    sizing: &'a Sizing,
    rows: Vec<PoolRow>,
}

/// `None` if the input describes no pool, and no pasted node names one.
pub(crate) fn pools(context: Context<'_>) -> Option<Section> {
    let of_pasted_nodes;
    let plan = match &context.pools {
        Some(plan) => plan,
        None => {
            of_pasted_nodes = PoolPlan::of_pasted_nodes(&context.inventory, &context.kubelet)?;
            &of_pasted_nodes
        }
    };
    let others = other_sizings(context, plan);
    let mut columns = Vec::new();
    for sizing in [&plan.sizing].into_iter().chain(&others) {
        let rows = PoolRow::all(Some(&plan.catalog), &sizing.nodes, &context.inventory);
        columns.push(Column { title: title(sizing.goal), sizing, rows });
    }
    let (headline, tone) = headline(context, plan, &columns[0].rows);
    let mut notes = untaken_notes(context, plan);
    notes.extend(columns[1..].iter().filter_map(|column| shortfall_note(context, plan, column)));
    if let Some(gap) = context.unknowns.doubt_about_losses().filter(|_| plan.sizing.goal.survive.is_none()) {
        notes.push(context.about_gap(gap, "The counts for a loss are not certain."));
    }
    notes.extend(assumptions(context, plan, &others));
    columns
        .order_by_key(|column| (column.sizing.goal.is_autoscaled, column.sizing.goal.survive.map(|loss| loss as u8)));
    let table = table(context, plan, &columns);
    Some(Section { title: "Node pools".into(), lead: headline.into(), tone, table, notes, ..Section::default() })
}

fn other_sizings(context: Context<'_>, plan: &PoolPlan) -> Vec<Sizing> {
    let mut sizings = Vec::from_iter(context.autoscaled_sizing(plan));
    let has_zones = plan.sizing.nodes.iter().any(|node| node.zone().is_some());
    for survive in [None, Some(Survive::Node), Some(Survive::Zone)] {
        let goal = Goal { is_autoscaled: false, survive };
        if goal != plan.sizing.goal && !plan.sizing.is_cut_short && (has_zones || survive != Some(Survive::Zone)) {
            sizings.push(plan.size_for(goal, &context.inventory, &context.kubelet));
        }
    }
    sizings
}

fn title(goal: Goal) -> &'static str {
    match goal.survive {
        _ if goal.is_autoscaled => "At max replicas",
        None => "Steady state",
        Some(Survive::Node) => "To lose a node",
        Some(Survive::Zone) => "To lose a zone",
    }
}

fn is_of_pasted_nodes(plan: &PoolPlan) -> bool {
    plan.catalog.pools.iter().any(|pool| pool.kind == PoolKind::Pasted)
}

/// What the plan leaves out comes before its numbers.
fn headline(context: Context<'_>, plan: &PoolPlan, rows: &[PoolRow]) -> (Markup, Tone) {
    let sizing = &plan.sizing;
    let is_sure = sizing.untaken.iter().any(|untaken| {
        untaken.doubt(&plan.catalog).is_none() && !context.may_fit_after_all(&context.pods()[untaken.workload])
    });
    let mut sentences = Vec::new();
    if sizing.is_cut_short {
        sentences.push("podcalc stopped before it had sized the pools, because the input is too large.".into());
    }
    if let Some(first) = sizing.untaken.first() {
        let opening = match () {
            () if sizing.is_cut_short => "So far, no node takes ",
            () if is_sure => "No pool takes ",
            () => "podcalc cannot tell whether a pool takes ",
        };
        sentences.push(markup![opening, untaken_pods(context, &sizing.untaken), "."]);
        sentences.extend(Some(why(context, plan, first, sizing.untaken.len() > 1)).filter(|_| !sizing.is_cut_short));
    }
    let about_untaken = sentences.len();
    sentences.extend(KeptOut::BY_API_SERVER.into_iter().filter_map(|reason| kept_out(context, reason)));
    let is_bad = is_sure || sentences.len() > about_untaken || sizing.unsurvived.is_some();
    sentences.extend(kept_out(context, KeptOut::OnOtherNodes));
    let leaves_out = !sentences.is_empty();
    if !leaves_out || rows.iter().any(|row| row.nodes > 0) {
        sentences.push(need(plan, rows, leaves_out));
    }
    sentences.extend(survival(context, plan, leaves_out));

    let usage = ClusterUsage::of(&context);
    let about_losses = context.unknowns.doubt_about_losses().filter(|_| sizing.goal.survive.is_some());
    let gap = context.unknowns.doubt_about_pools().or(about_losses);
    let mut doubt = gap.map(|gap| context.about_gap(gap, "This plan is not certain.").text);
    if sizing.is_cut_short {
        doubt = None;
    } else if doubt.is_none() && usage.unchecked > 0 && !leaves_out {
        let pods = count(usage.unchecked, "pod");
        doubt = Some(markup![
            "This plan is not certain: podcalc cannot check everything that decides where ",
            pods,
            " may go."
        ]);
    }
    let tone = match () {
        () if is_bad && !sizing.is_cut_short => Tone::Bad,
        () if leaves_out || doubt.is_some() => Tone::Caution,
        // What the cluster reported, or what the scenario takes away, outranks a plan.
        () if usage.all_pods() == 0 || !usage.everything_fits() || !context.complaints.all.is_empty() => Tone::Plain,
        () => Tone::Good,
    };
    sentences.extend(doubt);
    (Markup::join(sentences, " "), tone)
}

fn untaken_pods(context: Context<'_>, untaken: &[Untaken]) -> Markup {
    pods_of(context, &Vec::from_iter(untaken.iter().map(|untaken| (untaken.workload, untaken.pods))))
}

fn why(context: Context<'_>, plan: &PoolPlan, untaken: &Untaken, names_workload: bool) -> Markup {
    let pod = &context.pods()[untaken.workload];
    let why = untaken.why(&plan.catalog, pod);
    if names_workload {
        markup!["For ", quoted(&context.inventory.unambiguous_name(&pod.workload)), ": ", why]
    } else {
        why
    }
}

fn need(plan: &PoolPlan, rows: &[PoolRow], leaves_out: bool) -> Markup {
    let nodes: usize = rows.iter().map(|row| row.nodes).sum();
    let subject = if leaves_out { "For the rest, the pools" } else { "The pools" };
    if nodes == 0 {
        return markup![subject, " need no node."];
    }
    let bound = match (plan.sizing.is_cut_short, plan.sizing.is_fewest) {
        (true, _) => "at least ",
        (_, false) => "at most ",
        _ => "",
    };
    let mut parts = Vec::new();
    for of_pool in rows.chunk_by(|a, b| a.pool == b.pool).filter(|of_pool| of_pool[0].nodes > 0) {
        parts.push(markup![of_pool.iter().map(|row| row.nodes).sum::<usize>(), " in ", quoted(&of_pool[0].pool)]);
    }
    let split = match (&parts[..], rows.iter().find(|row| row.nodes > 0)) {
        ([_], Some(row)) => markup![" in ", quoted(&row.pool)],
        _ => markup![": ", listed(parts)],
    };
    let cost = PoolRow::total_cost(rows).map(|cost| markup![" That is ", about_usd(cost), " a month."]);
    markup![subject, " need ", bound, count(nodes, "node"), split, ".", cost]
}

fn survival(context: Context<'_>, plan: &PoolPlan, leaves_out: bool) -> Option<Markup> {
    let sizing = &plan.sizing;
    let what = if sizing.goal.survive? == Survive::Zone { "zone" } else { "node" };
    if let Some((loss, stranded)) = &sizing.unsurvived {
        return Some(stranding(context, plan, loss, stranded));
    }
    if sizing.is_cut_short || sizing.nodes.is_empty() {
        return None;
    }
    let pods = if leaves_out { "The pods on these nodes" } else { "All your pods" };
    let has_zoneless_node = what == "zone" && sizing.nodes.iter().any(|node| node.zone().is_none());
    let condition = if has_zoneless_node { ", if nodes without a zone fail one at a time" } else { "" };
    let is_sure = context.unknowns.doubt_about_pools().or(context.unknowns.doubt_about_losses()).is_none();
    Some(markup![
        pods,
        if is_sure { "" } else { " may" },
        " still fit after the loss of any one ",
        what,
        condition,
        "."
    ])
}

fn stranding(context: Context<'_>, plan: &PoolPlan, loss: &Loss, stranded: &[Untaken]) -> Markup {
    let why = stranded.first().map(|first| why(context, plan, first, stranded.len() > 1));
    markup!["The loss of ", loss.in_words(), " would leave ", untaken_pods(context, stranded), " without a node. ", why]
}

/// The headline explains the first.
fn untaken_notes(context: Context<'_>, plan: &PoolPlan) -> Vec<Phrase> {
    let mut notes = Vec::new();
    for untaken in plan.sizing.untaken.iter().take(MOST_EXPLAINED).skip(1).filter(|_| !plan.sizing.is_cut_short) {
        notes.push(
            context.phrase([context.pods()[untaken.workload].workload.meta.span], why(context, plan, untaken, true)),
        );
    }
    notes
}

/// What another goal leaves out, beyond what the headline has said.
fn shortfall_note(context: Context<'_>, plan: &PoolPlan, column: &Column<'_>) -> Option<Phrase> {
    let sizing = column.sizing;
    let is_said = |untaken: &Untaken| {
        plan.sizing.untaken.iter().any(|said| said.workload == untaken.workload && said.pods >= untaken.pods)
    };
    let unsaid: Vec<Untaken> = sizing.untaken.iter().filter(|untaken| !is_said(untaken)).cloned().collect();
    let text = match (unsaid.first(), &sizing.unsurvived) {
        _ if sizing.is_cut_short => "podcalc stopped before it had finished, so more nodes may be needed.".into(),
        (Some(first), _) => {
            markup!["No pool takes ", untaken_pods(context, &unsaid), ". ", why(context, plan, first, unsaid.len() > 1)]
        }
        (None, Some((loss, stranded))) => stranding(context, plan, loss, stranded),
        (None, None) => return None,
    };
    Some(markup![column.title, ": ", text].into())
}

fn assumptions(context: Context<'_>, plan: &PoolPlan, others: &[Sizing]) -> Vec<Phrase> {
    let mut notes: Vec<Markup> = Vec::new();
    if is_of_pasted_nodes(plan) {
        notes.push(
            "These pools come from the labels of your nodes. They grow by copies of those nodes, and hold only the pods \
            in your YAML. The other views show the nodes as you pasted them."
                .into(),
        );
    } else if context.planned_nodes() > 0 {
        let mut note = markup!["The other views show the planned nodes of the column “", title(plan.sizing.goal), "”."];
        if plan.sizing.goal.survive.is_none() {
            note.push(markup![
                " To plan for a loss, set ",
                code("survive"),
                " to ",
                code("node"),
                " or ",
                code("zone")
            ]);
            note.push(" in the Cluster document.");
        }
        notes.push(note);
    }
    if others.iter().any(|sizing| sizing.goal.is_autoscaled) {
        let spare = if plan.sizing.goal.survive.is_some() { ", and with room for the same loss" } else { "" };
        notes.push(markup![
            "“At max replicas” is with every autoscaler at its maximum, as far as the quotas allow",
            spare,
            "."
        ]);
    }
    if plan.catalog.assumes_zones {
        notes.push(
            "A pool that names no zones uses those of the rest of your YAML, or else three that podcalc made up."
                .into(),
        );
    }
    let is_arm = |pool: &str| {
        let mut nodes = plan.sizing.nodes.iter().filter(|node| node.pool.as_deref() == Some(pool));
        nodes.any(|node| node.meta.labels.value(ARCH_LABEL) == Some("arm64"))
    };
    if let Some(pool) = plan.catalog.pools.iter().find(|pool| pool.is_karpenter() && is_arm(&pool.name)) {
        notes.push(markup![
            "The pool ",
            quoted(&pool.name),
            " gets arm64 nodes, because they cost least. If your images are only for amd64, require that under ",
            code(ARCH_LABEL),
            "."
        ]);
    }
    notes.push("Node sizes are estimates. Prices are on-demand list prices, unless you gave your own.".into());
    notes.into_iter().map(Phrase::from).collect()
}

/// A row for each pool and type, and a column for each goal.
fn table(context: Context<'_>, plan: &PoolPlan, columns: &[Column<'_>]) -> Vec<Vec<String>> {
    let mut pasted = context.inventory.nodes.clone();
    pasted.extend_from_slice(&context.inventory.lost_nodes);
    pasted.retain(|node| !node.is_planned());
    let pasted = PoolRow::all(None, &pasted, &context.inventory);
    let mut all: Vec<(&str, &[PoolRow], &str)> = Vec::new();
    if !pasted.is_empty() {
        all.push(("Pasted", &pasted, ""));
    }
    for Column { title, sizing, rows } in columns {
        let falls_short = sizing.is_cut_short || !sizing.untaken.is_empty() || sizing.unsurvived.is_some();
        all.push((title, rows, if falls_short { " (not enough)" } else { "" }));
    }

    let mut kinds: Vec<&PoolRow> = Vec::new();
    for row in all.iter().flat_map(|(_, rows, _)| *rows) {
        match kinds.iter().rposition(|kind| kind.pool == row.pool) {
            _ if kinds.iter().any(|kind| is_same_kind(kind, row)) => {}
            // A pool without a node has no type until another goal gives it one.
            Some(last) if kinds[last].nodes == 0 && kinds[last].instance.is_none() => kinds[last] = row,
            Some(_) if row.nodes == 0 && row.instance.is_none() => {}
            Some(last) => kinds.insert(last + 1, row),
            None => kinds.push(row),
        }
    }
    let heading = if plan.catalog.pools.len() > 1 { "All pools" } else { "Total" };
    let mut table = vec![vec!["Pool".to_string(), "Instance type".into()]];
    let [mut total, mut cost] = [heading, "A month"].map(|title| vec![title.to_string(), String::new()]);
    for kind in kinds.iter().take(MOST_ROWS) {
        table.push(vec![kind.pool.to_string(), kind.instance.as_deref().unwrap_or("").into()]);
    }
    for (title, rows, mark) in all {
        table[0].push(title.into());
        for (cells, kind) in table[1..].iter_mut().zip(&kinds) {
            cells.push(rows.iter().find(|row| is_same_kind(kind, row)).map_or(0, |row| row.nodes).to_string());
        }
        total.push(format!("{}{mark}", rows.iter().map(|row| row.nodes).sum::<usize>()));
        cost.push(PoolRow::total_cost(rows).map_or("unknown".into(), rounded_usd));
    }
    if kinds.len() > MOST_ROWS {
        let mut more = vec![String::new(); total.len()];
        more[0] = format!("and {} more", kinds.len() - MOST_ROWS);
        table.push(more);
    }
    table.extend([total, cost]);
    table
}

fn is_same_kind(a: &PoolRow, b: &PoolRow) -> bool {
    a.pool == b.pool && a.instance == b.instance
}
