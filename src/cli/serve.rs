//! `outflank serve`.

#[derive(clap::Args)]
pub(super) struct Arguments {}

pub(super) fn detect(_: Arguments) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("not implemented")
}

pub(super) fn gtp(_: Arguments) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("not implemented")
}

pub(super) fn nboard(_: Arguments) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("not implemented")
}
