//! The table's columns.

use podcalc_view::Column;

pub const COLUMNS: [(Column, &str); 9] = [
    (Column::Name, "Workload"),
    (Column::Status, "Status"),
    (Column::Pods, "Pods"),
    (Column::CpuRequest, "CPU request"),
    (Column::CpuLimit, "CPU limit"),
    (Column::MemoryRequest, "Memory request"),
    (Column::MemoryLimit, "Memory limit"),
    (Column::Gpus, "GPUs"),
    (Column::Qos, "QoS"),
];

pub fn is_number(column: Column) -> bool {
    !matches!(column, Column::Name | Column::Status | Column::Qos)
}
