//! Limits on memory and on huge pages.

use podcalc_yaml::markup;

use super::{Contents, File, Host};
use crate::quantity::{self, MEMORY, Quantity};
use crate::working::Working;

pub const PAGE_BYTES: i128 = 4096;
/// What cgroup v1 prints for no limit, and the most that either version can hold.
const UNLIMITED_BYTES: i128 = i64::MAX as i128 / PAGE_BYTES * PAGE_BYTES;

/// The bytes that the kernel keeps of an amount, since it counts memory in whole pages.
pub fn round_down_to_pages(amount: Quantity, working: &mut Working) -> i128 {
    let bytes = amount.value().clamp(0, i64::MAX.into());
    let rounded = bytes / PAGE_BYTES * PAGE_BYTES;
    if rounded != bytes {
        working.step([], || {
            markup!["The kernel rounds ", bytes, " down to whole pages of ", PAGE_BYTES, " bytes: ", rounded, "."]
        });
    }
    rounded
}

pub fn say_bytes(bytes: i128) -> String {
    quantity::say(MEMORY, Quantity::from_bytes(bytes))
}

pub fn limit_name(host: &Host<'_>) -> &'static str {
    if host.is_v2() { "memory.max" } else { "memory.limit_in_bytes" }
}

/// `memory.max` or `memory.limit_in_bytes`. `working` already says where the limit comes from.
pub fn limit(host: &Host<'_>, limit: Option<Quantity>, mut working: Working) -> File {
    let bytes = match limit {
        Some(limit) => round_down_to_pages(limit, &mut working),
        None => UNLIMITED_BYTES,
    };
    working.means(|| match bytes {
        0 => "This is less than one page of memory, so no process can start.".into(),
        UNLIMITED_BYTES => "This cgroup has no memory limit.".into(),
        _ => markup!["OOM-killed if it needs more than ", say_bytes(bytes), "."],
    });
    let contents = if bytes == UNLIMITED_BYTES && host.is_v2() { Contents::Max } else { Contents::Number(bytes) };
    File::new(limit_name(host), contents, working)
}

/// The limit on huge pages of one size. `None` if the resource's name holds no valid size.
pub fn hugetlb(host: &Host<'_>, resource: &str, limit: Quantity, mut working: Working) -> Option<File> {
    let page_bytes = quantity::huge_page_size_from_resource_name(resource)?.value();
    let size = huge_page_unit_size_from_byte_size(page_bytes)?;
    let suffix = if host.is_v2() { "max" } else { "limit_in_bytes" };
    working.means(|| markup!["May use ", limit.value() / page_bytes, " huge pages of ", say_bytes(page_bytes), "."]);
    Some(File::new(format!("hugetlb.{size}.{suffix}"), Contents::Number(limit.value()), working))
}

/// A page size as the kernel spells it in a file's name, such as `2MB`.
///
/// `HugePageUnitSizeFromByteSize` in `pkg/apis/core/v1/helper/helpers.go`.
#[doc(alias = "HugePageUnitSizeFromByteSize")]
fn huge_page_unit_size_from_byte_size(page_bytes: i128) -> Option<String> {
    for (unit_bytes, unit) in [(1 << 30, "GB"), (1 << 20, "MB"), (1 << 10, "KB")] {
        if page_bytes >= unit_bytes {
            return Some(format!("{}{unit}", page_bytes / unit_bytes));
        }
    }
    None
}
