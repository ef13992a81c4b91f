"""Where cpWER's errors are: word by word, in turns and passages, and summed up.

`scope.align` is the way in. `whosaid show` renders what it returns.
"""
