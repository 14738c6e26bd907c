package markdown

import "testing"

func TestBoldNextToChinesePunctuation(t *testing.T) {
	for source, want := range map[string]string{
		"**注意：**文本":      "注意：",
		"**注意：**run it":  "注意：",
		"请看**“这里”**和那里":  "“这里”",
		"运行**`go`**即可":   "go",
		"**甲：**乙**丙。**丁": "甲：丙。",
		"a**(b)**c":      "",
		"匹配*.go和*.md文件":  "",
	} {
		doc, bold := flatten(source), ""
		for _, r := range doc.runs {
			if r.style&Bold != 0 {
				bold += doc.text[r.start:r.end]
			}
		}
		if bold != want {
			t.Errorf("%q has %q in bold, want %q", source, bold, want)
		}
	}
}
