// Written by `npm run migration` from supabase/schemas/. Do not edit.

/** What a JSON argument takes. JSON that comes back is `unknown`. */
export type Json = string | number | boolean | object;

/** An argument with a default is optional, and takes null if that is its default. */
export interface Database {
  public: {
    Tables: Record<never, never>;
    Views: {
      alert_events: {
        Row: {
          id: number;
          workspace_id: string;
          alert_id: string;
          type: string;
          lines: string[];
          silence: string | null;
          happened_at: string;
        };
        Relationships: [];
      };
      alerts: {
        Row: {
          id: string;
          workspace_id: string;
          dataset_id: string;
          name: string;
          rule: unknown;
          destinations: string[];
          board_id: string | null;
          widget_id: string | null;
          snoozed_until: string | null;
          created_at: string;
          version: number;
          status: string;
          status_since: string;
          summary: string | null;
        };
        Relationships: [];
      };
      board_activity: {
        Row: {
          id: string;
          board_id: string;
          actor_id: string | null;
          widget_id: string | null;
          subject: string;
          verbs: string[];
          happened_at: string;
        };
        Relationships: [];
      };
      boards: {
        Row: {
          id: string;
          workspace_id: string;
          name: string;
          default_view: unknown;
          created_at: string;
          edited_at: string;
          outline: unknown;
          discussion_id: string;
        };
        Relationships: [];
      };
      comments: {
        Row: {
          id: string;
          board_id: string;
          discussion_id: string;
          thread_id: string | null;
          widget_id: string | null;
          author_id: string;
          author_name: string;
          body: string;
          seen: unknown;
          mentions: string[];
          created_at: string;
          edited_at: string | null;
          resolved_by: string | null;
        };
        Relationships: [];
      };
      datasets: {
        Row: {
          id: string;
          workspace_id: string;
          name: string;
          columns: unknown;
          key_columns: string[];
          cadence_seconds: number | null;
          keep_rows: number | null;
          keep_days: number | null;
          keep_days_column: string | null;
          row_count: number;
          generation: number;
          created_at: string;
          updated_at: string;
          refused_at: string | null;
          seq: number;
          topic: string;
          delivered_at: string | null;
          former_names: unknown;
          part_column: string | null;
          parts: unknown;
          metrics: unknown;
          restored_at: string | null;
          notes: unknown;
        };
        Relationships: [];
      };
      deleted_boards: {
        Row: {
          id: string;
          workspace_id: string;
          name: string;
          deleted_at: string;
        };
        Relationships: [];
      };
      destinations: {
        Row: {
          id: string;
          workspace_id: string;
          user_id: string | null;
          kind: string;
          name: string;
          hint: string | null;
          screen_id: string | null;
          sent_at: string | null;
          failing_since: string | null;
          problem: string | null;
          is_disabled: boolean;
          is_testing: boolean;
        };
        Relationships: [];
      };
      digests: {
        Row: {
          id: string;
          workspace_id: string;
          board_id: string;
          days: number[];
          day_of_month: number | null;
          time: string | null;
          destinations: string[];
          due_at: string;
          is_asked: boolean;
          sent_at: string | null;
          problem: string | null;
        };
        Relationships: [];
      };
      feed_keys: {
        Row: {
          id: string;
          dataset_id: string;
          label: string;
          hint: string;
          created_at: string;
          used_at: string | null;
          part: string | null;
        };
        Relationships: [];
      };
      feed_requests: {
        Row: {
          id: number;
          dataset_id: string;
          key_label: string;
          mode: string;
          status: number;
          answer: unknown;
          received_at: string;
          key_id: string | null;
        };
        Relationships: [];
      };
      file_links: {
        Row: {
          id: string;
          file_id: string;
          token: string;
          creator_name: string;
          created_at: string;
          expires_at: string;
        };
        Relationships: [];
      };
      files: {
        Row: {
          id: string;
          workspace_id: string;
          name: string;
          folder: string;
          size: number;
          type: string;
          storage_key: string;
          import_id: string | null;
          uploader_name: string;
          created_at: string;
        };
        Relationships: [];
      };
      imports: {
        Row: {
          id: string;
          workspace_id: string;
          dataset_id: string;
          mode: 'append' | 'merge' | 'mirror' | 'replace' | 'rewrite' | 'restore';
          status: string;
          source: string;
          settings: unknown;
          actor_id: string | null;
          actor_name: string;
          generation: number | null;
          added: number;
          changed: number;
          removed: number;
          row_count: number | null;
          started_at: string;
          ended_at: string | null;
          is_restorable: boolean | null;
          is_from_feed: boolean;
          parts: string[] | null;
          span_column: string | null;
          span_first: string | null;
          span_last: string | null;
        };
        Relationships: [];
      };
      inbox_messages: {
        Row: {
          id: number;
          workspace_id: string;
          content: unknown;
          created_at: string;
          is_read: boolean;
        };
        Relationships: [];
      };
      invitations: {
        Row: {
          id: string;
          workspace_id: string;
          token: string;
          role: 'viewer' | 'editor' | 'owner';
          created_by: string | null;
          created_at: string;
          expires_at: string;
        };
        Relationships: [];
      };
      members: {
        Row: {
          id: string;
          workspace_id: string;
          user_id: string;
          role: 'viewer' | 'editor' | 'owner';
          name: string;
          email: string;
          joined_at: string;
        };
        Relationships: [];
      };
      paired_screens: {
        Row: {
          id: string;
          workspace_id: string;
          paired_at: string;
        };
        Relationships: [];
      };
      read_comments: {
        Row: {
          id: string;
          read_until: string;
        };
        Relationships: [];
      };
      records: {
        Row: {
          dataset_id: string;
          id: number;
          cells: unknown;
          by_name: unknown;
          hand_edits: unknown;
        };
        Relationships: [];
      };
      screens: {
        Row: {
          id: string;
          workspace_id: string;
          paired_at: string;
          name: string;
          playlist: unknown;
          view: unknown;
          theme: string;
          time_zone: string;
          week_start: number;
          featured_board_id: string | null;
          featured_until: string | null;
          announcement: string | null;
          announcement_until: string | null;
          identify_until: string | null;
          reloads: number;
          seen_at: string;
          shown_board_id: string | null;
          is_paused: boolean;
          width: number | null;
          height: number | null;
          is_sent_results: boolean | null;
          calendar: unknown;
          notice: unknown;
          presentation: unknown;
        };
        Relationships: [];
      };
      shares: {
        Row: {
          id: string;
          workspace_id: string;
          board_id: string;
          widget_id: string | null;
          token: string;
          name: string;
          view: unknown;
          is_frozen: boolean;
          is_embed: boolean;
          expires_at: string | null;
          created_by: string | null;
          creator_name: string;
          created_at: string;
          used_at: string | null;
        };
        Relationships: [];
      };
      sources: {
        Row: {
          id: string;
          workspace_id: string;
          dataset_id: string;
          part: string | null;
          link: unknown;
          mode: string;
          span_column: string | null;
          read: unknown;
          every_seconds: number;
          next_pull_at: string;
          started_at: string | null;
          pulled_at: string | null;
          failing_since: string | null;
          problem: string | null;
          needs_review: boolean;
        };
        Relationships: [];
      };
      trackers: {
        Row: {
          id: string;
          workspace_id: string;
          dataset_id: string;
          metric_id: string;
          group_column: string | null;
          every: string;
          history_id: string;
          due_at: string;
          recorded_at: string | null;
          problem: string | null;
        };
        Relationships: [];
      };
      widgets: {
        Row: {
          id: string;
          workspace_id: string;
          board_id: string;
          kind: string;
          title: string;
          dataset_id: string | null;
          file_id: string | null;
          storage_key: string | null;
          config: unknown;
          x: number;
          y: number;
          w: number;
          h: number;
        };
        Relationships: [];
      };
      workspaces: {
        Row: {
          id: string;
          name: string;
          time_zone: string;
          week_start: number;
          created_at: string;
          allows_sharing: boolean;
          requires_second_factor: boolean;
          joining_domains: string[];
          fiscal_year_start: number;
          working_days: number[];
          holidays: string[];
          locale: string | null;
        };
        Relationships: [];
      };
    };
    Functions: {
      accept_invitation: {
        Args: { token: string };
        Returns: unknown;
      };
      add_comment: {
        Args: {
          board: string;
          body: string;
          widget?: string | null;
          reply_to?: string | null;
          seen?: Json | null;
          id?: string | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      allow_sharing: {
        Args: { workspace: string; allowed: boolean; mutation?: string | null };
        Returns: unknown;
      };
      allow_workspace_creation: {
        Args: { allowed: boolean };
        Returns: null;
      };
      announce_on_screen: {
        Args: {
          screen: string;
          message?: string | null;
          seconds?: number;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      begin_feed_import: {
        Args: {
          key: string;
          import: string;
          mode: string;
          source: string;
          new_columns?: Json;
          key_columns?: readonly string[] | null;
          part_column?: string | null;
          part?: string | null;
          span?: string | null;
        };
        Returns: unknown;
      };
      begin_import: {
        Args: {
          dataset: string;
          import: string;
          mode: string;
          source: string;
          columns?: Json;
          key_columns?: readonly string[] | null;
          settings?: Json | null;
          shown?: Json | null;
          part_column?: string | null;
          part?: string | null;
          span?: string | null;
        };
        Returns: unknown;
      };
      begin_pull: {
        Args: { lease: string; source: string };
        Returns: unknown;
      };
      begin_pull_import: {
        Args: {
          lease: string;
          source: string;
          version: number;
          import: string;
          new_columns?: Json;
          span?: string | null;
        };
        Returns: unknown;
      };
      begin_restore: {
        Args: { dataset: string; import: string; before_import: string; shown?: Json | null };
        Returns: unknown;
      };
      begin_snapshot: {
        Args: { lease: string; dataset: string };
        Returns: boolean;
      };
      begin_source_preview: {
        Args: { lease: string; preview: string };
        Returns: unknown;
      };
      begin_upload: {
        Args: {
          workspace: string;
          name: string;
          size: number;
          type: string;
          folder?: string;
          import?: string | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      cancel_feed_import: {
        Args: { key: string; import: string };
        Returns: null;
      };
      cancel_import: {
        Args: { dataset: string; import: string };
        Returns: null;
      };
      cancel_pull_import: {
        Args: { lease: string; source: string; import: string };
        Returns: null;
      };
      change_columns: {
        Args: { dataset: string; changes: Json; mutation?: string | null };
        Returns: unknown;
      };
      check_in_screen: {
        Args: {
          secret: string;
          board?: string | null;
          paused?: boolean;
          width?: number | null;
          height?: number | null;
        };
        Returns: unknown;
      };
      claim_work: {
        Args: { runner: string; has_room?: boolean };
        Returns: unknown;
      };
      copy_file: {
        Args: { file: string; name: string; mutation?: string | null };
        Returns: unknown;
      };
      create_board: {
        Args: {
          workspace: string;
          name: string;
          widgets?: Json;
          default_view?: Json;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      create_dataset: {
        Args: {
          workspace: string;
          name: string;
          columns?: Json;
          key_columns?: readonly string[];
          draft?: boolean;
          mutation?: string | null;
        };
        Returns: string;
      };
      create_feed_key: {
        Args: { dataset: string; label?: string; part?: string | null };
        Returns: string;
      };
      create_file_link: {
        Args: { file: string; hours?: number; mutation?: string | null };
        Returns: unknown;
      };
      create_invitation: {
        Args: { workspace: string; role?: string; days?: number; mutation?: string | null };
        Returns: unknown;
      };
      create_share: {
        Args: {
          board: string;
          name?: string | null;
          view?: Json;
          expires_at?: string | null;
          frozen?: boolean;
          embed?: boolean;
          widget?: string | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      create_workspace: {
        Args: { name: string; time_zone?: string; mutation?: string | null };
        Returns: unknown;
      };
      delete_alert: {
        Args: { dataset: string; alert: string };
        Returns: unknown;
      };
      delete_board: {
        Args: { board: string; mutation?: string | null };
        Returns: unknown;
      };
      delete_comment: {
        Args: { board: string; comment: string; mutation?: string | null };
        Returns: unknown;
      };
      delete_dataset: {
        Args: { dataset: string; mutation?: string | null };
        Returns: unknown;
      };
      delete_destination: {
        Args: { workspace: string; destination: string };
        Returns: unknown;
      };
      delete_digest: {
        Args: { digest: string; mutation?: string | null };
        Returns: unknown;
      };
      delete_files: {
        Args: { workspace: string; ids: readonly string[]; mutation?: string | null };
        Returns: unknown;
      };
      delete_metric: {
        Args: { dataset: string; metric: string; mutation?: string | null };
        Returns: unknown;
      };
      delete_note: {
        Args: { dataset: string; note: string };
        Returns: unknown;
      };
      delete_source: {
        Args: { dataset: string; source: string };
        Returns: unknown;
      };
      delete_workspace: {
        Args: { workspace: string; mutation?: string | null };
        Returns: unknown;
      };
      describe_feed: {
        Args: { key: string; idempotency_key?: string | null };
        Returns: unknown;
      };
      edit_comment: {
        Args: { board: string; comment: string; body: string; mutation?: string | null };
        Returns: unknown;
      };
      edit_records: {
        Args: {
          dataset: string;
          rows?: Json;
          remove?: readonly number[];
          by_hand?: boolean;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      edit_widgets: {
        Args: { board: string; additions?: Json; patches?: Json; mutation?: string | null };
        Returns: unknown;
      };
      end_pull: {
        Args: {
          lease: string;
          source: string;
          version: number;
          problem?: string | null;
          needs_review?: boolean;
        };
        Returns: null;
      };
      expire_mailed_links: {
        Args: Record<string, never>;
        Returns: null;
      };
      feature_board: {
        Args: {
          screen: string;
          board?: string | null;
          seconds?: number | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      finish_feed_import: {
        Args: { key: string; import: string; batches: number; idempotency_key?: string | null };
        Returns: unknown;
      };
      finish_import: {
        Args: { dataset: string; import: string; batches?: number };
        Returns: unknown;
      };
      finish_pull_import: {
        Args: {
          lease: string;
          source: string;
          version: number;
          import: string;
          batches: number;
          taken: Json;
        };
        Returns: unknown;
      };
      finish_upload: {
        Args: { file: string };
        Returns: unknown;
      };
      hand_over_workspace: {
        Args: { member: string; mutation?: string | null };
        Returns: unknown;
      };
      hold_leased_records: {
        Args: { lease: string; dataset: string; since: number };
        Returns: null;
      };
      hold_records: {
        Args: { dataset: string; since: number };
        Returns: null;
      };
      identify_screen: {
        Args: { screen: string; mutation?: string | null };
        Returns: unknown;
      };
      is_new_installation: {
        Args: Record<string, never>;
        Returns: boolean;
      };
      join_by_domain: {
        Args: Record<string, never>;
        Returns: null;
      };
      log_feed_refusal: {
        Args: { key: string; mode: string; status: number; message: string };
        Returns: null;
      };
      maintain: {
        Args: Record<string, never>;
        Returns: unknown;
      };
      mark_comments_read: {
        Args: { board: string; up_to: string };
        Returns: unknown;
      };
      mark_inbox_read: {
        Args: { workspace: string; up_to: number };
        Returns: unknown;
      };
      move_files: {
        Args: { workspace: string; folders: Json; mutation?: string | null };
        Returns: unknown;
      };
      pair_screen: {
        Args: { workspace: string; code: string; name?: string | null; mutation?: string | null };
        Returns: unknown;
      };
      pause_part: {
        Args: { dataset: string; part: string; paused?: boolean; mutation?: string | null };
        Returns: unknown;
      };
      present_on_screen: {
        Args: {
          screen: string;
          board?: string | null;
          view?: Json;
          widget?: string | null;
          enlarged?: boolean;
        };
        Returns: unknown;
      };
      preview_restore: {
        Args: { dataset: string; before_import: string; after?: number };
        Returns: unknown;
      };
      preview_retention: {
        Args: { dataset: string; keep_days: number; by_column?: string | null; after?: number };
        Returns: unknown;
      };
      preview_source: {
        Args: { workspace: string; source: Json; mutation?: string | null };
        Returns: unknown;
      };
      publish_results: {
        Args: { lease: string; results: Json };
        Returns: string[];
      };
      read_account: {
        Args: Record<string, never>;
        Returns: unknown;
      };
      read_board_results: {
        Args: { board: string; after?: number | null };
        Returns: unknown;
      };
      read_changes: {
        Args: { stream: string; after?: number | null };
        Returns: unknown;
      };
      read_clock: {
        Args: Record<string, never>;
        Returns: number;
      };
      read_entities: {
        Args: { stream: string; views: Json };
        Returns: unknown;
      };
      read_file_link: {
        Args: { token: string };
        Returns: unknown;
      };
      read_first_import: {
        Args: { dataset: string };
        Returns: unknown;
      };
      read_invitation: {
        Args: { token: string };
        Returns: unknown;
      };
      read_leased_changes: {
        Args: { lease: string; stream: string; after?: number | null };
        Returns: unknown;
      };
      read_leased_entities: {
        Args: { lease: string; stream: string; views: Json };
        Returns: unknown;
      };
      read_leased_records: {
        Args: {
          lease: string;
          dataset: string;
          after?: number;
          since?: number | null;
          spans?: Json | null;
        };
        Returns: unknown;
      };
      read_leased_snapshot: {
        Args: { lease: string; dataset: string };
        Returns: unknown;
      };
      read_leased_snapshot_part: {
        Args: { lease: string; dataset: string; snapshot: string; part: number };
        Returns: string;
      };
      read_leased_view: {
        Args: { lease: string; view: string; slice: Json };
        Returns: unknown;
      };
      read_members_without_factor: {
        Args: { workspace: string };
        Returns: unknown;
      };
      read_next_messages: {
        Args: { lease: string };
        Returns: unknown;
      };
      read_presented_results: {
        Args: { after?: number | null };
        Returns: unknown;
      };
      read_records: {
        Args: {
          dataset: string;
          after?: number;
          since?: number | null;
          spans?: Json | null;
          staged?: boolean;
        };
        Returns: unknown;
      };
      read_row_changes: {
        Args: { dataset: string; id: number };
        Returns: unknown;
      };
      read_runner_health: {
        Args: Record<string, never>;
        Returns: unknown;
      };
      read_runner_status: {
        Args: { workspace: string };
        Returns: unknown;
      };
      read_screen_results: {
        Args: { after?: number | null };
        Returns: unknown;
      };
      read_share: {
        Args: { token: string; after?: number | null };
        Returns: unknown;
      };
      read_shared_picture: {
        Args: { token: string; widget: string };
        Returns: string;
      };
      read_snapshot: {
        Args: { dataset: string };
        Returns: unknown;
      };
      read_snapshot_part: {
        Args: { dataset: string; snapshot: string; part: number };
        Returns: string;
      };
      read_source_preview: {
        Args: { preview: string; chunk?: number };
        Returns: unknown;
      };
      read_watched_alerts: {
        Args: { lease: string; ids: readonly string[] };
        Returns: unknown;
      };
      read_ways_in: {
        Args: { member: string };
        Returns: unknown;
      };
      record_alerts: {
        Args: { lease: string; checks: Json };
        Returns: string[];
      };
      record_digest: {
        Args: {
          lease: string;
          digest: string;
          turn: number;
          message?: Json | null;
          problem?: string | null;
        };
        Returns: null;
      };
      record_history: {
        Args: {
          lease: string;
          tracker: string;
          turn: number;
          recording?: Json | null;
          problem?: string | null;
        };
        Returns: null;
      };
      release_lease: {
        Args: { lease: string; problem?: string | null };
        Returns: null;
      };
      reload_screen: {
        Args: { screen: string; mutation?: string | null };
        Returns: unknown;
      };
      remove_member: {
        Args: { member: string; mutation?: string | null; revoke?: readonly string[] };
        Returns: unknown;
      };
      rename_file: {
        Args: { file: string; name: string; mutation?: string | null };
        Returns: unknown;
      };
      replace_text: {
        Args: {
          board: string;
          widget: string;
          before: string;
          after: string;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      require_second_factor: {
        Args: { workspace: string; required: boolean; mutation?: string | null };
        Returns: unknown;
      };
      resolve_comment: {
        Args: { board: string; comment: string; resolved?: boolean; mutation?: string | null };
        Returns: unknown;
      };
      rest_alerts: {
        Args: { lease: string; positions: Json; ends_at?: number | null };
        Returns: null;
      };
      restore_board: {
        Args: { board: string; mutation?: string | null };
        Returns: unknown;
      };
      revoke_feed_key: {
        Args: { feed_key: string };
        Returns: null;
      };
      revoke_file_link: {
        Args: { link: string; mutation?: string | null };
        Returns: unknown;
      };
      revoke_invitation: {
        Args: { invitation: string };
        Returns: null;
      };
      revoke_screen: {
        Args: { screen: string; mutation?: string | null };
        Returns: unknown;
      };
      revoke_share: {
        Args: { share: string };
        Returns: unknown;
      };
      run_source: {
        Args: { dataset: string; source?: string | null };
        Returns: unknown;
      };
      salvage_edit: {
        Args: {
          dataset: string;
          rows?: Json;
          remove?: readonly number[];
          by_hand?: boolean;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      save_alert: {
        Args: { dataset: string; alert: Json; mutation?: string | null };
        Returns: unknown;
      };
      save_destination: {
        Args: { workspace: string; destination: Json; mutation?: string | null };
        Returns: unknown;
      };
      save_digest: {
        Args: { board: string; digest: Json; mutation?: string | null };
        Returns: unknown;
      };
      save_metric: {
        Args: { dataset: string; metric: Json; mutation?: string | null };
        Returns: unknown;
      };
      save_note: {
        Args: { dataset: string; note: Json; mutation?: string | null };
        Returns: unknown;
      };
      save_source: {
        Args: { dataset: string; source: Json; mutation?: string | null };
        Returns: unknown;
      };
      send_digest: {
        Args: { digest: string; mutation?: string | null };
        Returns: unknown;
      };
      set_joining_domains: {
        Args: { workspace: string; domains: readonly string[]; mutation?: string | null };
        Returns: unknown;
      };
      set_member_role: {
        Args: { member: string; role: string; mutation?: string | null };
        Returns: unknown;
      };
      set_retention: {
        Args: {
          dataset: string;
          keep_rows?: number | null;
          keep_days?: number | null;
          by_column?: string | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      settle_message: {
        Args: { lease: string; message: string; attempts: number; failure?: Json | null };
        Returns: null;
      };
      stop_runner: {
        Args: { runner: string };
        Returns: null;
      };
      stop_tracking: {
        Args: { dataset: string; tracker: string };
        Returns: unknown;
      };
      subscribe_to_digest: {
        Args: { digest: string; subscribed: boolean };
        Returns: unknown;
      };
      test_destination: {
        Args: { destination: string; mutation?: string | null };
        Returns: unknown;
      };
      track_metric: {
        Args: {
          dataset: string;
          metric: string;
          every?: string;
          group_by?: string | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      update_board: {
        Args: { board: string; patch: Json; expected?: Json; mutation?: string | null };
        Returns: unknown;
      };
      update_calendar: {
        Args: {
          workspace: string;
          fiscal_year_start?: number | null;
          working_days?: readonly number[] | null;
          add_holidays?: readonly string[];
          remove_holidays?: readonly string[];
          mutation?: string | null;
          locale?: string | null;
        };
        Returns: unknown;
      };
      update_dataset: {
        Args: { dataset: string; patch: Json; mutation?: string | null };
        Returns: unknown;
      };
      update_screen: {
        Args: {
          screen: string;
          name?: string | null;
          playlist?: Json | null;
          view?: Json | null;
          theme?: string | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      update_workspace: {
        Args: {
          workspace: string;
          name?: string | null;
          time_zone?: string | null;
          week_start?: number | null;
          mutation?: string | null;
        };
        Returns: unknown;
      };
      withdraw_mutation: {
        Args: { mutation: string };
        Returns: boolean;
      };
      write_feed: {
        Args: {
          key: string;
          mode: string;
          rows: string;
          new_columns?: Json;
          key_columns?: readonly string[] | null;
          idempotency_key?: string | null;
          part_column?: string | null;
          part?: string | null;
        };
        Returns: unknown;
      };
      write_feed_batch: {
        Args: { key: string; import: string; batch: number; rows: string };
        Returns: unknown;
      };
      write_import_batch: {
        Args: { dataset: string; import: string; batch: number; rows: string };
        Returns: unknown;
      };
      write_pull_batch: {
        Args: {
          lease: string;
          source: string;
          version: number;
          import: string;
          batch: number;
          rows: string;
        };
        Returns: unknown;
      };
      write_snapshot_part: {
        Args: {
          lease: string;
          dataset: string;
          stamp: Json;
          part: number;
          base64: string;
          is_last: boolean;
        };
        Returns: null;
      };
      write_source_preview: {
        Args: {
          lease: string;
          preview: string;
          chunk?: number | null;
          base64?: string | null;
          outcome?: Json | null;
        };
        Returns: null;
      };
    };
  };
}

export const FUNCTIONS_WITH_MUTATION = [
  'add_comment',
  'allow_sharing',
  'announce_on_screen',
  'begin_upload',
  'change_columns',
  'copy_file',
  'create_board',
  'create_dataset',
  'create_file_link',
  'create_invitation',
  'create_share',
  'create_workspace',
  'delete_board',
  'delete_comment',
  'delete_dataset',
  'delete_digest',
  'delete_files',
  'delete_metric',
  'delete_workspace',
  'edit_comment',
  'edit_records',
  'edit_widgets',
  'feature_board',
  'hand_over_workspace',
  'identify_screen',
  'move_files',
  'pair_screen',
  'pause_part',
  'preview_source',
  'reload_screen',
  'remove_member',
  'rename_file',
  'replace_text',
  'require_second_factor',
  'resolve_comment',
  'restore_board',
  'revoke_file_link',
  'revoke_screen',
  'salvage_edit',
  'save_alert',
  'save_destination',
  'save_digest',
  'save_metric',
  'save_note',
  'save_source',
  'send_digest',
  'set_joining_domains',
  'set_member_role',
  'set_retention',
  'test_destination',
  'track_metric',
  'update_board',
  'update_calendar',
  'update_dataset',
  'update_screen',
  'update_workspace',
  'withdraw_mutation',
] as const;
