package locale

// Backing up and restoring.
var (
	BackupWritten  = New("Saved %s. It holds transcripts and keys, so keep it private.", "已保存 %s。其中含有对话记录和密钥，请妥善保管。")
	BackupExists   = New("%s exists already. Name another file.", "%s 已存在。请指定其他文件。")
	BackupNothing  = New("There is no database in %s. Give this command the bot's `--config`.", "%s 中没有数据库。请为此命令指定机器人的 `--config`。")
	RestoreRunning = New("acpbot is running on %s. Stop it first.", "acpbot 正在 %s 上运行。请先停止它。")
	RestoreRefused = New("%s cannot be restored, and nothing was changed: %s", "无法恢复 %s，未做任何更改：%s")
	RestoreDamaged = New("it is damaged, or is no backup of acpbot's (%s)", "它已损坏，或不是 acpbot 的备份（%s）")
	RestoreForeign = New("it holds %q, which is no part of a backup", "其中的 %q 不属于备份")
	RestoreMounted = New("A directory that is a mount point cannot be replaced (%s). Unmount it, or take %q out of the backup with `tar` and restore that alone.", "无法替换作为挂载点的目录（%s）。请先卸载它，或用 `tar` 从备份中取出 %q 并单独恢复。")
	RestoreDone    = New("Restored %s. People and tokens are as they were then, so remove again any that you have removed since.", "已恢复 %s。人员和令牌均回到当时的状态，此后移除过的请再次移除。")
	RestoreKept    = New("What it replaced is in %s.", "被替换的内容保存在 %s。")
	RestoreSettled = New("Work that was waiting then was dropped, since it may have been done. `--resume` keeps it.", "当时尚在等待的工作可能已经完成，因此已丢弃。使用 `--resume` 可保留它们。")
)
