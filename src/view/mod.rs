#[derive(clap::Args)]
pub(crate) struct View {}
impl View {
    pub(crate) fn run(self, _: &crate::console::Console) -> anyhow::Result<()> {
        anyhow::bail!("not yet")
    }
}
