// Package spelling guesses what a mistyped word was meant to be.
package spelling

import "strings"

// Closest returns the choice that word most likely stands for, or "" if none is close.
func Closest(word string, choices []string) string {
	word = strings.ToLower(word)
	best, limit := "", min(3, 1+len(word)/4)
	for _, choice := range choices {
		if len(word) > len(choice)+limit {
			continue
		}
		if d := editDistance(word, strings.ToLower(choice)); d <= limit {
			best, limit = choice, d-1
		}
	}
	return best
}

// editDistance counts the bytes to insert, delete or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
