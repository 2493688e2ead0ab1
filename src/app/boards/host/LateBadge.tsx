  if (!lateness) return null;

  return (
    <Badge tone="warning" icon={ClockAlert} className={styles.late} data-late>
      {/* Where room is short, the name gives way. */}
      <span className={styles.lateText} title={`${dataset.name}: ${lateness}`}>
        <span className="truncate">{dataset.name}:</span> {lateness}
      </span>
    </Badge>
  );
}
