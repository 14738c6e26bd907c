package acpclient

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlySmallUnchangedFilesAreEmbedded(t *testing.T) {
	file := func(mime string, size int) File {
		path, data := filepath.Join(t.TempDir(), "a"), make([]byte, size)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return File{Name: "a", MIME: mime, Path: path, SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}
	}
	replaced := file("text/plain", 1)
	replaced.Path = file("text/plain", 2).Path
	files := []File{
		file("image/png", maxEmbeddedPicture+1), file("text/plain", maxEmbeddedText+1), file("image/svg+xml", 1), replaced,
		file("image/png", maxEmbeddedPicture), file("image/png", maxEmbeddedPicture), file("text/plain", maxEmbeddedText),
	}
	blocks := Prompt{Files: files}.content(Info{Images: true, Embedded: true})
	for i, linked := range []bool{true, true, true, true, false, true, false} {
		if got := blocks[i].ResourceLink != nil; got != linked {
			t.Errorf("file %d: linked is %v", i, got)
		}
	}
	audio := Prompt{Files: []File{file("audio/ogg", 6<<20+1), file("audio/ogg", 6<<20)}}.content(Info{Audio: true})
	if audio[0].ResourceLink == nil || audio[1].Audio == nil {
		t.Error("audio is not embedded up to 6 MiB, and linked beyond")
	}
}

func TestAHarnessThatDropsLinksIsToldThePath(t *testing.T) {
	prompt := Prompt{Files: []File{{Name: "a.pdf", MIME: "application/pdf", Path: "/stash/a.pdf"}}}
	if block := prompt.content(Info{Name: "qwen-code"})[0]; block.Text == nil || block.Text.Text != "\n\nAttached file: /stash/a.pdf" {
		t.Errorf("Qwen got %+v", block)
	}
	if block := prompt.content(Info{Name: "gemini-cli"})[0]; block.ResourceLink == nil {
		t.Errorf("Gemini got %+v", block)
	}
}
