//! The `silhouette` program.

// The system's allocator returns large blocks to the kernel at once, and faulting them in again is a tenth of a run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    silhouette::cli::main()
}
