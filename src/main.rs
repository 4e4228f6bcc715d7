fn main() -> std::process::ExitCode {
    silhouette::cli::main()
}
