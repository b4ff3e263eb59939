//! podcalc's facts put into words and shapes, for the page, the terminal, exports and links to lay out.
//!
//! A view reads the core's facts, and works out nothing about Kubernetes itself. This crate is not public API: it
//! changes whenever the page does.

// What the page asks, and what every view is made of.
mod bar;
mod chart;
mod confirm;
mod context;
pub mod files;
mod open_workload;
mod phrase;
mod question;
mod wire;

// The input at a glance.
mod all_clear;
mod notices;
mod overview;
mod reported;
mod row;
mod summary;
mod table;
mod what_if;

// The four answers for one workload.
mod advice;
mod breakdown;
mod cgroup_shares;
mod cgroups;
mod devices;
mod explanation;
mod fit;
mod formula;
mod origins;
mod processes;
mod qos;
mod scores;
mod unknown;
mod volumes;
mod waterfall;

// The views of the whole input.
mod capacity;
mod cluster;
pub mod compare;
mod cost;
mod left_out_pods;
mod load;
mod long_list;
mod node_groups;
mod pool_form;
mod pools;
mod quota;
mod rollouts;

// What the editor says about the text.
pub mod editing;

// The answers as a file, and the input as a link.
pub mod export;
pub mod share;

pub use breakdown::{Breakdown, PhaseBar, ResourceBreakdown, Segment, SegmentKind};
pub use capacity::{CapacityView, Choices, InstanceChoice, PlanView};
pub use cgroups::{CgroupFile, CgroupLevel, Cgroups};
pub use chart::{Area, Chart, Plot, Point, Tick};
pub use cluster::{Cluster, ClusterNode, NodeBar};
use context::Context;
pub use cost::{BestTypesView, CostView};
pub use devices::{DeviceGroup, DeviceState};
pub use explanation::{Card, CgroupCard, Explanation, Refusal, explain};
pub use fit::{Fit, Gauge, NodeDetail, NodeVerdict};
pub use load::{Bar, Knob, LoadTopic, LoadView, Offer, Paint, Picture, Section, Setting};
pub use long_list::PAGE_OF_ROWS;
pub use node_groups::NodeGroup;
pub use notices::{Notice, notices, notices_without_suggestions};
pub use open_workload::{OpenWorkload, Wanted};
pub use origins::Value;
pub use overview::{Overview, Total, overview};
pub use phrase::{Figure, Footer, Phrase, Tone};
pub use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
pub use podcalc_core::stages::review::rule_names;
pub use podcalc_core::stages::runtime::Starter;
pub use podcalc_yaml::TextEdit;
pub use podcalc_yaml::{Markup, Piece, code, markup};
pub use pool_form::{PoolForm, add_pool};
pub use qos::{Qos, QosRow};
pub use question::{Answer, Baseline, Change, FixRequest, Panel, PanelKind, Question, answer, fix, panel};
pub use quota::{QuotaBar, QuotaKey, QuotaView, Quotas, RolloutRow};
pub use reported::{Reported, reported};
pub use row::{Cell, Row, rows};
pub use scores::{ScoreBar, Scores};
pub use summary::Summary;
pub use table::{Column, Group, Table, TableSettings, groups, table};
pub use waterfall::{Waterfall, WaterfallKind, WaterfallRow};
pub use what_if::{ScenarioPart, WhatIf};
pub use wire::{Location, NodeSpec};
