fn main() -> std::process::ExitCode {
    flatsat::cli::main()
}
