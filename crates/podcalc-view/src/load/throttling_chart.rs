//! The threads of one call over time, period by period.

use podcalc_core::stages::simulate::throttling::Throttling;

use super::Paint;
use super::words::milliseconds;
use crate::bar::share_of_count;
use crate::chart::{Area, Chart, Plot, Tick, round_ticks};

/// More periods than this would be too thin to see, so the axis ends there.
const MOST_PERIODS: i128 = 20;
/// More threads than this share one lane.
const MOST_LANES: i128 = 8;
const MICROS_PER_MILLISECOND: i128 = 1000;
const LANE_HEIGHT: u16 = 18;
const LEAST_HEIGHT: u16 = 36;

pub(super) fn throttling_chart(throttling: &Throttling<'_>) -> Chart {
    let period_micros = throttling.bandwidth.period_micros;
    let all_periods = (throttling.latency_micros - 1).max(0) / period_micros + 1;
    let timeline = Timeline { throttling, periods: all_periods.min(MOST_PERIODS), period_micros };
    let mut axis_title = "Milliseconds since the call arrived".to_string();
    if all_periods > MOST_PERIODS {
        axis_title += &format!(". Only the first {MOST_PERIODS} of {all_periods} periods are drawn.");
    }
    let mut plots = if throttling.is_throttled() {
        vec![timeline.with_limit(), timeline.without_limit("Without the limit")]
    } else {
        vec![timeline.without_limit("With or without the limit")]
    };
    plots.push(timeline.period_ruler());
    Chart { plots, ticks: round_ticks(timeline.end_micros(), MICROS_PER_MILLISECOND), axis_title }
}

/// The whole periods that all plots are drawn on.
struct Timeline<'a> {
    throttling: &'a Throttling<'a>,
    periods: i128,
    period_micros: i128,
}

impl Timeline<'_> {
    fn with_limit(&self) -> Plot {
        let throttling = self.throttling;
        let mut plot = self.plot("With the limit", throttling.latency_micros);
        for period in 0..throttling.throttled_periods.min(self.periods) {
            let start = period * self.period_micros;
            self.add_run(&mut plot, start, throttling.run_micros);
            let wait = self.across(start + throttling.run_micros, throttling.wait_micros());
            plot.areas.push(Area::new(Paint::Over, wait, "throttled", &milliseconds(throttling.wait_micros())));
        }
        if throttling.throttled_periods < self.periods {
            self.add_run(&mut plot, throttling.throttled_periods * self.period_micros, throttling.last_run_micros);
        }
        plot
    }

    fn without_limit(&self, title: &str) -> Plot {
        let latency_micros = self.throttling.unlimited_latency_micros;
        let mut plot = self.plot(title, latency_micros);
        self.add_run(&mut plot, 0, latency_micros);
        plot
    }

    fn period_ruler(&self) -> Plot {
        let mut plot =
            Plot { height: LANE_HEIGHT, levels: vec![Tick::of_lane("period".into(), 0, 1)], ..Plot::default() };
        for period in 0..self.periods {
            let across = self.across(period * self.period_micros, self.period_micros);
            plot.areas.push(Area::new(Paint::Plain, across, &(period + 1).to_string(), ""));
        }
        plot
    }

    fn plot(&self, title: &str, latency_micros: i128) -> Plot {
        let lanes = self.lanes();
        let mut plot = Plot {
            title: title.into(),
            caption: format!("done after {}", milliseconds(latency_micros)),
            height: (LANE_HEIGHT * lanes as u16).max(LEAST_HEIGHT),
            ..Plot::default()
        };
        let threads = self.throttling.threads;
        for lane in 0..lanes {
            let label =
                if threads > MOST_LANES { format!("{threads} threads") } else { format!("thread {}", lane + 1) };
            plot.levels.push(Tick::of_lane(label, lane, lanes));
        }
        for period in 1..self.periods {
            plot.dividers.push(share_of_count(period, self.periods));
        }
        plot
    }

    /// Every thread runs for this long.
    fn add_run(&self, plot: &mut Plot, start_micros: i128, micros: i128) {
        let paint = Paint::Container(self.throttling.container_index);
        let run = Area::new(paint, self.across(start_micros, micros), &milliseconds(micros), "");
        for lane in 0..self.lanes() {
            plot.areas.push(run.clone().in_lane(lane, self.lanes()));
        }
    }

    fn lanes(&self) -> usize {
        if self.throttling.threads > MOST_LANES { 1 } else { self.throttling.threads as usize }
    }

    fn across(&self, start_micros: i128, micros: i128) -> (f64, f64) {
        let end = self.end_micros();
        (share_of_count(start_micros, end), share_of_count(start_micros.saturating_add(micros), end))
    }

    fn end_micros(&self) -> i128 {
        self.periods.saturating_mul(self.period_micros)
    }
}
