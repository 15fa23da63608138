data: {file: ../growth.csv}
stages:
  - fit: height ~ day
