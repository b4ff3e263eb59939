//! A workload's pods by their state, over the seconds after a rise in load.

use podcalc_core::stages::simulate::load_step::{LoadStep, Moment, StepEvent};
use podcalc_yaml::count;

use super::Paint;
use crate::bar::share_of_count;
use crate::chart::{Area, Chart, Plot, round_ticks};

/// The states of a pod, from the foot of the chart upwards.
pub(super) const POD_STATES: [(Paint, &str); 3] =
    [(Paint::Active, "ready"), (Paint::Waiting, "starting"), (Paint::Over, "Pending")];

const HEIGHT: u16 = 200;
const LANE_HEIGHT: u16 = 22;
/// More orders for nodes than this take turns in the lanes.
const MOST_LANES: usize = 6;
const LEAST_SECONDS: u64 = 60;

pub(super) fn replica_chart(step: &LoadStep) -> Chart {
    let last_event = step.moments.last().map_or(0, |moment| moment.seconds);
    // The axis goes on past the last event, to show how things end.
    let end = (last_event + last_event / 4).max(LEAST_SECONDS);
    let mut plots = vec![pods_plot(step, end)];
    if step.new_nodes > 0 {
        plots.push(nodes_plot(step, end));
    }
    Chart { plots, ticks: round_ticks(end.into(), 1), axis_title: "Seconds since the load rose".into() }
}

pub(super) fn pods_by_state(moment: &Moment) -> [u64; 3] {
    [moment.ready, moment.starting, moment.pending]
}

fn pods_plot(step: &LoadStep, end: u64) -> Plot {
    let most = step.peak_pods().max(1);
    let levels = round_ticks(most.into(), 1);
    let mut plot = Plot { title: "Pods".into(), height: HEIGHT, levels, has_grid: true, ..Plot::default() };
    for state in 0..POD_STATES.len() {
        plot.areas.append(&mut areas_of_state(&step.moments, state, end, most));
    }
    plot
}

/// One area for each stretch of time in which the pods in this state stay the same.
fn areas_of_state(moments: &[Moment], state: usize, end: u64, most: u64) -> Vec<Area> {
    let (paint, name) = POD_STATES[state];
    let mut areas: Vec<Area> = Vec::new();
    for (index, moment) in moments.iter().enumerate() {
        let until = moments.get(index + 1).map_or(end, |next| next.seconds);
        let pods = pods_by_state(moment);
        if until == moment.seconds || pods[state] == 0 {
            continue;
        }
        let below: u64 = pods[..state].iter().sum();
        let (across, up) = (stretch(moment.seconds, until, end), stretch(below, below + pods[state], most));
        match areas.last_mut() {
            Some(last) if last.up == up && last.across.1 == across.0 => last.across.1 = across.1,
            _ => areas.push(Area { up, ..Area::new(paint, across, &pods[state].to_string(), name) }),
        }
    }
    areas
}

/// Nodes become ready in the order in which they were asked for.
fn nodes_plot(step: &LoadStep, end: u64) -> Plot {
    let (orders, arrivals) = (moments_of(step, StepEvent::NodesOrdered), moments_of(step, StepEvent::NodesReady));
    let lanes = orders.len().min(MOST_LANES);
    let mut plot = Plot { title: "New nodes".into(), height: LANE_HEIGHT * lanes as u16, ..Plot::default() };
    for (index, order) in orders.iter().enumerate() {
        let ready_at = arrivals.get(index).map_or(end, |arrival| arrival.seconds);
        let nodes = count(order.count, "node");
        let starting = Area::new(Paint::Waiting, stretch(order.seconds, ready_at, end), &nodes, "starting");
        let ready = Area::new(Paint::Active, stretch(ready_at, end, end), &nodes, "ready");
        plot.areas.push(starting.in_lane(index % lanes, lanes));
        plot.areas.push(ready.in_lane(index % lanes, lanes));
    }
    plot
}

fn moments_of(step: &LoadStep, event: StepEvent) -> Vec<&Moment> {
    step.moments.iter().filter(|moment| moment.event == event).collect()
}

fn stretch(from: u64, to: u64, whole: u64) -> (f64, f64) {
    (share_of_count(from.into(), whole.into()), share_of_count(to.into(), whole.into()))
}
