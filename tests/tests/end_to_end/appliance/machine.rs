//! What the server says of the machine's swap and disks, and how it sets its clock. No test touches the real ones.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;
use std::process::Command;
use std::thread;

use end_to_end::stdout;
use serde_json::json;

use super::device::{Device, eventually};

#[test]
fn a_notice_stands_while_swap_can_reach_a_disk_or_the_data_would_not_outlast_a_restart() {
    struct Case {
        swap: &'static str,
        zram_backing: &'static str,
        data_mount: &'static str,
        notices: &'static [&'static str],
    }
    const SOUND: Case =
        Case { swap: "/dev/zram0", zram_backing: "none", data_mount: "ext4 /dev/mmcblk0p3", notices: &[] };
    // Each differs in its notices from the one before, so that none passes by those that are left over.
    let cases = [
        Case { swap: "/var/swap", notices: &["swap"], ..SOUND },
        Case { data_mount: "overlay overlayroot", notices: &["volatile-data"], ..SOUND },
        Case { zram_backing: "/dev/loop0", notices: &["swap"], ..SOUND },
        Case { data_mount: "tmpfs tmpfs", notices: &["volatile-data"], ..SOUND },
        Case { swap: "/dev/sda2", data_mount: "ext4 /dev/zram1", notices: &["swap", "volatile-data"], ..SOUND },
        SOUND,
    ];
    let device = Device::new();
    for folder in ["system/proc/self", "system/sys/block/zram0"] {
        fs::create_dir_all(device.path(folder)).unwrap();
    }
    let disk = stdout(Command::new("stat").arg("--printf=%Hd:%Ld").arg(device.path("data")));
    let server = device.serve();
    let staff = server.client.staff();
    for Case { swap, zram_backing, data_mount, notices } in cases {
        device
            .write("system/proc/swaps", format!("Filename\tType\tSize\tUsed\tPriority\n{swap}  file\t102396\t0\t-2\n"));
        device.write("system/sys/block/zram0/backing_dev", format!("{zram_backing}\n"));
        let mounts = format!("20 1 999:1 / /run rw - tmpfs tmpfs rw\n21 1 {disk} / / rw shared:1 - {data_mount} rw\n");
        device.write("system/proc/self/mountinfo", mounts);
        eventually(&format!("{notices:?}"), || (staff.notices() == notices).then_some(()));
    }
}

#[test]
fn staff_set_the_clock_through_its_service_and_a_bad_time_never_gets_there() {
    let device = Device::new();
    let server = device.serve();
    let staff = server.client.staff();
    let refusal = |body| staff.send("POST", "/v1/clock", body).json["code"].clone();
    let time = json!({"time": "2027-03-01T10:15:00.5-06:00"});
    assert_eq!(refusal(time.clone()), "clock-refused");

    let socket = UnixListener::bind(device.path("clock")).unwrap();
    let service = thread::spawn(move || {
        ["date: cannot set date", "ok"].map(|answer| {
            let (mut connection, _) = socket.accept().unwrap();
            let asked = BufReader::new(&connection).lines().next().unwrap().unwrap();
            writeln!(connection, "{answer}").unwrap();
            asked
        })
    });
    assert_eq!(server.client.send("POST", "/v1/clock", time.clone()).status, 401);
    for unlikely in ["1970-01-01T00:00:00Z", "2207-03-01T10:15:00Z"] {
        assert_eq!(refusal(json!({"time": unlikely})), "clock-refused");
    }
    for malformed in [json!({"time": "2027-03-01T10:15"}), json!({"time": 1_803_917_700}), json!({"tiem": ""})] {
        assert_eq!(refusal(malformed), "invalid");
    }
    assert_eq!(refusal(time.clone()), "clock-refused");
    staff.send("POST", "/v1/clock", time).ok();
    assert_eq!(service.join().unwrap(), ["1803917700"; 2]);
    assert_eq!(staff.get("/v1/overview").ok()["now"]["time_doubtful"], false);
    assert_eq!(staff.try_send("POST", "/v1/clock", b"").unwrap().status, 204);
}
