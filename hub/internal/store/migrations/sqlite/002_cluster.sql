-- Only hubs on PostgreSQL form a cluster. This keeps the versions in step.

-- +goose Up
SELECT 1;
