use std::fs;

use super::*;

fn limit_in(memberships: &str, limits: &[(&str, &str)]) -> Option<u64> {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir_all(root.path().join("proc/self")).unwrap();
    fs::write(root.path().join("proc/self/cgroup"), memberships).unwrap();
    for (name, limit) in limits {
        let file = root.path().join("sys/fs/cgroup").join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, format!("{limit}\n")).unwrap();
    }
    cgroup::memory_limit(root.path())
}

#[test]
fn the_tightest_of_a_group_and_its_ancestors_counts() {
    let limits = [
        ("slurm/memory.max", "9000"),
        ("slurm/job/memory.max", "4000"),
        ("slurm/job/step/memory.max", "max"),
        ("slurm/other/memory.max", "10"),
    ];
    assert_eq!(limit_in("0::/slurm/job/step\n", &limits), Some(4000));
    assert_eq!(limit_in("0::/slurm/other\n", &limits), Some(10));
    assert_eq!(limit_in("0::/\n", &limits), None);
}

#[test]
fn version_one_goes_by_the_memory_controller() {
    let limits = [
        ("memory/memory.limit_in_bytes", "8000"),
        ("memory/job/memory.limit_in_bytes", "5000"),
        ("memory/other/memory.limit_in_bytes", "10"),
    ];
    let memberships = "5:cpu,cpuacct:/other\n4:memory:/job/step\n0::/\n";
    assert_eq!(limit_in(memberships, &limits), Some(5000));
    assert_eq!(limit_in("4:memory:/docker/1f\n", &limits), Some(8000));
}

#[test]
fn results_count_against_memory() {
    assert_eq!(check_results(1000, 2, 999), Ok(()));
    let error = check_results(MAX_ROWS, 1, 1_000_000).unwrap_err();
    assert!(error.to_string().contains("1,000,000 clusterings"));
}
