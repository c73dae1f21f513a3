//! Checks that the machine keeps secrets off the card, and messages on it.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};
use rustix::fs::{major, minor};

/// Names a folder that stands in for `/proc` and `/sys`, so that a test does not depend on its machine.
const ROOT_VARIABLE: &str = "TAMIZ_SYSTEM_ROOT";

const VOLATILE_FILE_SYSTEMS: [&str; 6] = ["tmpfs", "devtmpfs", "ramfs", "rootfs", "overlay", "fuse.fuse-overlayfs"];
const MEMORY_DISKS: [&str; 2] = ["/dev/zram", "/dev/ram"];

/// Fails while memory can be swapped to a disk.
pub fn check_swap() -> Result<()> {
    let swaps = read_system_file("proc/swaps");
    let areas = swaps.lines().skip(1).filter_map(|line| line.split_whitespace().next());
    let on_disk: Vec<_> = areas.filter(|area| !stays_in_memory(area)).collect();
    if !on_disk.is_empty() {
        bail!("texts and the key can reach the disk through the swap in {}; turn it off", on_disk.join(" and "));
    }
    Ok(())
}

/// A zram device can be given a disk to write idle pages to.
fn stays_in_memory(swap_area: &str) -> bool {
    swap_area.strip_prefix("/dev/zram").is_some_and(|number| {
        let backing = read_system_file(&format!("sys/block/zram{number}/backing_dev"));
        matches!(backing.trim(), "" | "none")
    })
}

/// Fails if a restart may empty the data folder.
pub fn check_lasting(data: &Path) -> Result<()> {
    let Ok(folder) = data.metadata() else { return Ok(()) };
    let device = format!("{}:{}", major(folder.dev()), minor(folder.dev()));
    let mounts = read_system_file("proc/self/mountinfo");
    let mount = mounts.lines().find(|line| line.split(' ').nth(2) == Some(&device));
    if let Some(kind) = mount.and_then(volatile_kind) {
        bail!("{} is on {kind}, where a restart can lose every message; give it a partition on a disk", data.display());
    }
    Ok(())
}

/// What makes a line of `mountinfo` volatile: its file system, or the device under it.
fn volatile_kind(mount: &str) -> Option<&str> {
    let mut fields = mount.split_once(" - ")?.1.split(' ');
    let (file_system, source) = (fields.next()?, fields.next()?);
    if VOLATILE_FILE_SYSTEMS.contains(&file_system) {
        return Some(file_system);
    }
    MEMORY_DISKS.iter().any(|disk| source.starts_with(disk)).then_some(source)
}

/// A file that this system lacks is empty.
fn read_system_file(path: &str) -> String {
    let root = env::var_os(ROOT_VARIABLE).map_or_else(|| PathBuf::from("/"), PathBuf::from);
    String::from_utf8_lossy(&fs::read(root.join(path)).unwrap_or_default()).into()
}
